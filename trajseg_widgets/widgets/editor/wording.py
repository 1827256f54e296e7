"""What the editor calls each kind of clause, and what it says of their options."""

CLAUSE_TITLES = {
    "Disk": "Stays within a disk",
    "Near": "Stays near a place",
    "Away": "Stays away from a place",
    "AngularRange": "Angle within an arc",
    "Range": "Value within a range",
    "AtLeast": "Value at least",
    "AtMost": "Value at most",
    "MinDuration": "Lasts at least",
    "MaxDuration": "Lasts at most",
    "MinLength": "Travels at least",
    "MaxLength": "Travels at most",
    "MinPoints": "Fixes at least",
    "MaxPoints": "Fixes at most",
}

OPTION_HELP = {
    "outliers": "How many of a segment's values may break the rule",
    "outlier_fraction": "The share of a segment's values that may break the rule",
    "tolerance": "How far that share may be off, in return for speed; 0 is exact",
    "ends": "Which of a segment's two end fixes are judged",
    "directions": "Enclose only the extreme fixes in so many directions; empty is exact",
    "recorded_in": "The unit of a recorded angle",
}
