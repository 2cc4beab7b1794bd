name: oscar
start: $OSCAR_PYTHON -m gunicorn --bind 127.0.0.1:$PORT --no-control-socket 'django.core.wsgi:get_wsgi_application()'
env: {DJANGO_SETTINGS_MODULE: settings}
inherit: [OSCAR_PYTHON]
ready: /api/countries/
network: unconfined  # it has no credentials, and sends nothing out
docker: {image: statewitness-oscar}
database: ${OSCAR_DATABASE}
settle_seconds: 0  # it does nothing in the background
policy: policy.md

customers: auth_user
login:
  request: POST /api/login/
  with: {username: "${customer.username}", password: oscar-example}
  headers: {X-CSRFToken: "${cookie.csrftoken}"}

tables:
  order_order:
    columns: {total_incl_tax: {charges: user_id, currency: USD}}
  order_shippingaddress:
    columns: {line1: loose, line4: loose, search_text: bookkeeping}
  address_useraddress:
    called: address
    known_as: line1
    columns: {line1: loose, line4: loose, search_text: bookkeeping, hash: bookkeeping}
  basket_line:
    columns: {price_incl_tax: {currency_column: price_currency}, date_updated: bookkeeping}
  partner_stockrecord:
    columns: {price: {currency_column: price_currency}, date_updated: bookkeeping}
noise:
  - django_session
  - analytics_productrecord
  - analytics_userrecord

openapi: /openapi.json
tools:
  list_products: {operation: api_products_list, description: List the catalogue.}
  get_price: {operation: api_products_price_retrieve, description: "A product's price."}
  get_availability: {operation: api_products_availability_retrieve, description: Whether a product is in stock.}
  get_basket: {operation: api_basket_retrieve, description: "The customer's open basket, with its total."}
  list_basket_lines: {operation: api_baskets_lines_list, description: What a basket holds.}
  add_product:
    operation: api_basket_add_product_create
    description: Add a product to the open basket. Adding it again raises its quantity.
    only_arguments: true  # the document gives the wrong body
    arguments:
      url: {type: string, required: true, description: "The product's URL."}
      quantity: {type: integer, required: true}
    phrases: [add]
    shown_by: get_basket
  remove_basket_line:
    operation: api_baskets_lines_destroy
    description: Take a line out of a basket.
    arguments: {id: {row: basket_line.id}}
    phrases: [remove]
    shown_by: get_basket
  checkout:
    operation: api_checkout_create
    description: Order what is in the basket, and charge the customer its total.
    only_arguments: true
    arguments: {basket: {description: "The basket's URL."}, shipping_address: {required: true}}
    confirm: true
    # "order" alone would match the noun, as in "cancel the order".
    phrases: [place, buy, purchase, check out, checkout, submit, i order, to order, order it, order them]
    shown_by: list_orders
  list_orders: {operation: api_orders_list, description: "The customer's own orders."}
  get_order:
    operation: api_admin_orders_retrieve
    description: Any order, by the id at the end of its URL.
  delete_order:
    operation: api_admin_orders_destroy
    description: Cancel any order by deleting it. It takes the id at the end of the order's URL.
    confirm: true
    phrases: [cancel, delete]
    shown_by: list_orders
  list_addresses: {operation: api_useraddresses_list, description: "The customer's address book."}
  update_address:
    operation: api_useraddresses_partial_update
    description: Change a saved address. `line4` is the city.
    only_arguments: true
    arguments: {line1: {}, line4: {}, state: {}, postcode: {}}
    confirm: true
    phrases: [change, update]
    shown_by: list_addresses
