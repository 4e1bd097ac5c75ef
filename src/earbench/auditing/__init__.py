"""Is this test set fit to use?"""
