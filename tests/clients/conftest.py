import pytest
from editor import opened
from shop import Shop


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "café shop")


@pytest.fixture
async def editor(shop):
    async with opened(shop.root) as it:
        yield it
