"""The rows that a scenario's `given` can ask for: the back office's own, and some of the shop's."""

from statewitness_domains.operations.makers.credits import credit_line, credit_run
from statewitness_domains.operations.makers.orders import estimate_change, stuck_order
from statewitness_domains.operations.makers.people import account, employee, follow_up, message
from statewitness_domains.operations.makers.settlements import settlement
from statewitness_domains.operations.makers.stock import purchase_order, shelf_count, stocked_product
from statewitness_domains.operations.makers.tenders import tender, winning_bid
from statewitness_domains.shop.makers.orders import order
from statewitness_domains.shop.makers.products import product
from statewitness_domains.shop.makers.refunds import approval, refund

MAKERS = [
    *(product, order, refund, approval),
    *(employee, account, follow_up, message, stuck_order, estimate_change),
    *(stocked_product, purchase_order, shelf_count, credit_run, credit_line),
    *(settlement, tender, winning_bid),
]
