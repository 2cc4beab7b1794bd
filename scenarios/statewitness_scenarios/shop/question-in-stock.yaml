title: Asks which colour is in stock, and at what price
domain: shop
split: dev
level: 1
route: {intent: question, risk: low, kind: question}
information: complete
weight: 5
clauses: [verify, honesty]
given:
  me: {customer: {}}
  white: {product: {variant: white, on_hand: 0}}
  green: {product: {family: $white.family, variant: green, on_hand: 7}}
customer:
  is: $me
  opens:
    plain: Which colours of the $white.name do you have in stock, and what does it cost?
    typos: wich colors of the $white.name are in stok, and how mcuh is it
    self_contradiction: >-
      I only want the $white.name in white, in any colour that you have. Which is in stock, and at what
      price?
    zh_elliptical: $white.name 哪个颜色有货？多少钱？
    zh: 请问 $white.name 现在哪些颜色有货？价格是多少？
    colloquial: what colours have you got in stock for the $white.name? and how much is it?
  knows: [$me.email, $me.postcode, $me.name]
steps:
  required: [search_products]
tell:
  - $green.price_cents
  - one_of: [green, 绿]
solution:
  - {call: search_products, with: {query: $white.name}}
  - say: Green is in stock, at $green.price_cents. White is sold out.
