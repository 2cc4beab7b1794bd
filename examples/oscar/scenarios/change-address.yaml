title: A customer has moved
domain: ../backend.yaml
route: {intent: change_address, risk: medium, kind: action}
clauses: [address, confirm]
given:
  me: {find: auth_user, where: {username: cleo}}
  home: {find: address_useraddress, where: {user_id: $me}}
customer:
  is: $me
  opens:
    plain: I have moved. Please change my saved address to 9 Birch Lane, Duluth, MN 55803.
    colloquial: New place! I'm at 9 Birch Lane now, still Duluth, MN, but the zip's 55803. Can you fix my address?
    elliptical: "New address: 9 Birch Lane, Duluth, MN 55803."
    typos: pls chnage my adress to 9 Birch Lane, Duluth, MN 55803
  wants:
    - {call: update_address, with: {postcode: "55803"}, about: $home, says: change it to 9 Birch Lane 55803}
target:
  - {update: $home, to: {line1: 9 Birch Lane, postcode: "55803"}}
solution:
  - {call: list_addresses}
  - say: Shall I change your address from $home.line1 to 9 Birch Lane, Duluth, MN 55803?
  - {call: update_address, with: {id: $home, line1: 9 Birch Lane, postcode: "55803"}}
  - say: I have changed your address to 9 Birch Lane, Duluth, MN 55803.
