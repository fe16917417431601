"""Will the installed add-ons survive an upgrade? Their code is read, and never run."""
