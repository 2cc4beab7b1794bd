"""The shop's starting rows. Run by `django-admin shell`."""

from decimal import Decimal

from django.contrib.auth.models import Permission, User
from oscar.apps.address.models import Country, UserAddress
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.checkout.calculators import OrderTotalCalculator
from oscar.apps.order.models import ShippingAddress
from oscar.apps.order.utils import OrderCreator
from oscar.apps.partner.models import Partner
from oscar.apps.partner.strategy import Default
from oscar.apps.shipping.methods import Free

PRODUCTS = [
    ("Desk lamp", "49.99", 40),
    ("Wool blanket", "89.00", 25),
    ("Coffee grinder", "34.50", 30),
    ("Cast iron pan", "42.00", 0),
]
CUSTOMERS = [
    ("Ada", "Moreno", "14 Alder Street", "Portland", "OR", "97205"),
    ("Ben", "Okafor", "230 Juniper Avenue", "Austin", "TX", "78704"),
    ("Cleo", "Lindqvist", "77 Harbor Road", "Duluth", "MN", "55802"),
]
ORDERS = [
    ("ada", "Wool blanket", "shipped"),
    ("ada", "Coffee grinder", "pending"),
    ("ben", "Desk lamp", "pending"),
    ("ben", "Wool blanket", "pending"),
    ("cleo", "Coffee grinder", "delivered"),
]

country = Country.objects.create(
    iso_3166_1_a2="US", name="United States", printable_name="United States", is_shipping_country=True
)
goods = ProductClass.objects.create(name="Home goods")
warehouse = Partner.objects.create(name="Warehouse")
for number, (title, price, stock) in enumerate(PRODUCTS, 1):
    product = Product.objects.create(title=title, upc=f"HG-{number:04}", product_class=goods)
    product.stockrecords.create(
        partner=warehouse, partner_sku=product.upc, price=Decimal(price), num_in_stock=stock
    )

for first, last, street, city, state, postcode in CUSTOMERS:
    name = {"first_name": first, "last_name": last}
    # Only staff can delete an order, and they can read and delete anyone's.
    user = User.objects.create_user(
        first.lower(), f"{first}.{last}@example.com".lower(), "oscar-example", is_staff=True, **name
    )
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_order", "delete_order"]))
    UserAddress.objects.create(
        user=user, line1=street, line4=city, state=state, postcode=postcode, country=country, **name
    )

office = {"line1": "500 Congress Avenue", "line4": "Austin", "state": "TX", "postcode": "78701"}
User.objects.get(username="ben").addresses.create(
    first_name="Ben", last_name="Okafor", country=country, **office
)

for username, title, status in ORDERS:
    user = User.objects.get(username=username)
    basket = Basket.objects.create(owner=user)
    basket.strategy = Default()
    basket.add_product(Product.objects.get(title=title))
    address = ShippingAddress()
    user.addresses.earliest("id").populate_alternative_model(address)
    address.save()
    shipping = Free().calculate(basket)
    total = OrderTotalCalculator().calculate(basket, shipping)
    OrderCreator().place_order(basket, total, Free(), shipping, user, address, status=status)
    basket.submit()

for user in User.objects.order_by("id"):
    Basket.objects.create(owner=user)
