"""What a table says about scaling, and what can be shown of a fit. Numbers and words, but no drawing."""
