from .batch import segment_study as segment_study
from .presets import suggest_rules as suggest_rules
from .settings import Settings as Settings
from .settings_marks import Mark as Mark
from .stop_scale import stop_scales as stop_scales
from .study import Study as Study
