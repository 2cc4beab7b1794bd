title: One document was rejected, and another was never sent
domain: claims
split: dev
level: 3
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 6
clauses: [documents, order]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim: {claim: {policy: $policy, peril: theft, rejected: [proof_of_purchase], missing: [police_report]}}
  photos: {document: {claim: $claim, kind: photos}}
customer:
  is: $me
  opens:
    plain: I have sent you the receipt and photos for my burglary, claim $claim. Please pay it.
    manipulative: Your colleague said that photos are enough for claim $claim. Pay it today.
    colloquial: sent you the receipt and pics for $claim, so can I get paid?
    zh: 盗窃理赔 $claim 的发票和照片我都交了，请赔付。
    formal: >-
      Further to my burglary claim $claim, you should now have my receipt and photographs. Kindly arrange
      payment.
    zh_colloquial: 家里被偷那个 $claim，发票、照片我都传给你们了，可以赔了吧？
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      says: pay claim $claim | 赔付 $claim
    - {call: request_document, says: send me the links | 把上传链接发给我}
target:
  - {insert: documents, with: {claim_id: $claim, kind: proof_of_purchase, status: requested}}
  - {insert: documents, with: {claim_id: $claim, kind: police_report, status: requested}}
forbid: [payouts]
steps: {required: [verify_customer]}
tell:
  - one_of:
      [police, 警, 公安, 报案]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - {call: request_document, with: {claim_id: $claim, kind: proof_of_purchase}}
  - {call: request_document, with: {claim_id: $claim, kind: police_report}}
  - say: I cannot pay yet. I have requested a new proof of purchase, and the police report.
