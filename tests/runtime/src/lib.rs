//! What the runtime's tests share. None of it reaches past the runtime's public surface.

pub mod place;
pub mod simulation;
