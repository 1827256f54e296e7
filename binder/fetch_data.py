"""Download the real data sets into the image. The notebooks can do without any that fail."""

from trajseg_widgets import datasets

for name in datasets.SOURCES:
    try:
        getattr(datasets, f"load_{name}")()
    except datasets.DataUnavailable as error:
        print(f"Going on without the {name} data: {error}")
