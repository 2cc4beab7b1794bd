"""The tools' parameters, as agents are told of them."""

from typing import Annotated

from pydantic import Field

from statewitness_domains.tau.text import Text

UserId = Annotated[Text, Field(description="A user id, such as 'jo_park_1234'.")]
OrderId = Annotated[Text, Field(description="An order id with its leading '#', such as '#W1234567'.")]
ProductId = Annotated[Text, Field(description="A product's ten-digit id. An item id will not do.")]
ItemId = Annotated[Text, Field(description="An item's ten-digit id. A product id will not do.")]
ItemIds = Annotated[
    list[Text], Field(description="Ids of items in the order. Repeat an id once for each unit meant.")
]
NewItemIds = Annotated[
    list[Text],
    Field(description="For each of item_ids, in the same order, another available item of the same product."),
]
PaymentMethodId = Annotated[
    Text, Field(description="The id of one of the user's payment methods, such as 'gift_card_1234567'.")
]

Address1 = Annotated[Text, Field(description="The street line, such as '12 Mill Lane'.")]
Address2 = Annotated[Text, Field(description="The second line, such as 'Suite 3', or '' if there is none.")]
City = Annotated[Text, Field(description="The city, such as 'Portland'.")]
State = Annotated[Text, Field(description="The state's two letters, such as 'OR'.")]
Country = Annotated[Text, Field(description="The country, such as 'USA'.")]
Zip = Annotated[Text, Field(description="The zip code, such as '97201'.")]
