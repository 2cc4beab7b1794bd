"""ISO 4217 currencies: their minor units, and how an amount is written."""

from decimal import Decimal

DEFAULT_CURRENCY = "USD"

_BY_DECIMALS = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
    2: """AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
        CHF CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL
        HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP
        MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD
        SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD UYU UZS
        VES WST XCD XCG YER ZAR ZMW ZWG""",
    3: "BHD IQD JOD KWD LYD OMR TND",
}
CURRENCIES = {code: decimals for decimals, codes in _BY_DECIMALS.items() for code in codes.split()}
"""The number of decimals in each."""

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "CN¥", "INR": "₹", "KRW": "₩"}


def decimals(currency: str) -> int:
    return CURRENCIES.get(currency, 2)


def to_major(minor: Decimal | int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-decimals(currency))


def to_minor(major: Decimal, currency: str) -> Decimal:
    return major.scaleb(decimals(currency))


def written(major: Decimal, currency: str) -> str:
    """`$1,250.00`, `-€3.50`, `¥500` or `CHF 20.00`. A fraction of the minor unit is kept."""
    places = max(decimals(currency), -int(major.normalize().as_tuple().exponent))
    return f"{'-' if major < 0 else ''}{_SYMBOLS.get(currency, f'{currency} ')}{abs(major):,.{places}f}"


def written_minor(minor: int, currency: str) -> str:
    return written(to_major(minor, currency), currency)
