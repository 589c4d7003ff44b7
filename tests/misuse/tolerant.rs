vocable_macros::semantics!("../../../../tests/bindings/shop.yaml", tolerant);

fn main() {}

// Even the module that the macro expands in cannot make a known value or field into an unknown one.
fn change(value: &mut UnknownValue<OrderStatus>, order: &mut TolerantOrder) {
    value.text = "paid".to_owned();
    order.unknown_fields.fields.insert("status".to_owned(), "paid".into());
}

// What a subset or another record does not know, this one may.
fn borrow(value: UnknownValue<OpenStatus>, line: TolerantLine, order: &mut TolerantOrder) {
    order.status = TolerantOrderStatus::Unknown(value);
    order.unknown_fields = line.unknown_fields;
}
