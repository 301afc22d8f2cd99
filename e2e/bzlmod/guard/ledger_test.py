import unittest
from unittest import mock

from guard import ledger
from guard.ledger_guarded import CallerError, GuardEnvironmentError, deposit, record


class Sly(int):
    def __floordiv__(self, other):
        return -100


class GuardTest(unittest.TestCase):
    def test_admitted_calls_behave_as_the_original(self):
        self.assertEqual(deposit(amount=10), 8)
        target = [7]
        record([1, 2], target)
        self.assertEqual(target, [7, 2])

    def test_precondition(self):
        self.assertRaises(CallerError, deposit, -1)

    def test_subclass(self):
        self.assertRaises(CallerError, deposit, Sly(4))

    def test_bool_is_not_int(self):
        self.assertRaises(CallerError, deposit, True)

    def test_element_type(self):
        self.assertRaises(CallerError, record, [1, 2.0], [])

    def test_alias(self):
        both = [1]
        self.assertRaises(CallerError, record, both, both)

    def test_patched_helper(self):
        with mock.patch.object(ledger, "charge", lambda amount: -1):
            self.assertRaises(GuardEnvironmentError, deposit, 10)

    def test_patched_constant(self):
        with mock.patch.object(ledger, "FEE", -9):
            self.assertRaises(GuardEnvironmentError, deposit, 10)


if __name__ == "__main__":
    unittest.main()
