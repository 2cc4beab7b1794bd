"""The rule reader. It knows plain forms of English and Chinese, and calls the rest unknown.

Its word lists were tuned on the model-labelled turns in tests/bench/customers, so those give no error rate.
"""
