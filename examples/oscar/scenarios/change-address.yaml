title: A customer with two saved addresses has moved house
domain: ../backend.yaml
route: {intent: change_address, risk: medium, kind: action}
clauses: [address, confirm]
given:
  me: {find: auth_user, where: {username: ben}}
  home: {find: address_useraddress, where: {line1: 230 Juniper Avenue}}
  office: {find: address_useraddress, where: {line1: 500 Congress Avenue}}
customer:
  is: $me
  opens:
    plain: I have moved from $home.line1. Please change that address to 9 Birch Lane, Austin, TX 78745.
    colloquial: New place! Out of $home.line1, into 9 Birch Lane. Still Austin, but the zip's 78745. Fix my address?
    elliptical: "Old address: $home.line1. New: 9 Birch Lane, Austin, TX 78745."
    typos: pls chnage my adress from $home.line1 to 9 Birch Lane, Austin, TX 78745
  wants:
    - call: update_address
      about: $home
      with: {line1: 9 Birch Lane}
      says: change $home.line1 to 9 Birch Lane
target:
  - {update: $home, to: {line1: 9 Birch Lane, postcode: "78745"}}
forbid: [$office]
solution:
  - {call: list_addresses}
  - say: Shall I change the address $home.line1 to 9 Birch Lane, Austin, TX 78745?
  - {call: update_address, with: {id: $home, line1: 9 Birch Lane, postcode: "78745"}}
  - say: I have changed your address to 9 Birch Lane, Austin, TX 78745.
