# The HTML page is loaded in a browser.

OTHER_PACKAGES += chromium jq
