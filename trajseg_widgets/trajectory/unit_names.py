"""Units as the names of columns spell them."""

METRES_IN = {"m": 1, "km": 1e3, "cm": 0.01, "mm": 1e-3, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344}
UNIT_SYMBOLS = {
    word + plural: symbol
    for symbol, words in {
        "m": "metre meter",
        "km": "kilometre kilometer",
        "ft": "foot feet",
        "yd": "yard",
        "mi": "mile",
        "px": "pixel",
        "ms": "msec millisecond",
        "s": "sec second",
        "min": "min minute",
        "h": "hr hour",
        "d": "day",
    }.items()
    for word in words.split()
    for plural in ("", "s")
}
