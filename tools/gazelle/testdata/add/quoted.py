TEXT = """
# @ ensures False
"""


# @staticmethod
def one() -> int:
    return 1
