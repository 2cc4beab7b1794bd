"""The rows that a scenario's `given` can ask for. The background is made with the same makers."""

from statewitness_domains.shop.articles import KNOWLEDGE
from statewitness_domains.shop.makers.customers import customer
from statewitness_domains.shop.makers.orders import order
from statewitness_domains.shop.makers.products import product
from statewitness_domains.shop.makers.refunds import approval, refund
from statewitness_domains.shop.makers.returns import return_request

MAKERS = [customer, product, order, refund, return_request, approval, KNOWLEDGE.maker]
