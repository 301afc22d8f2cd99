"""Calls the guards of shop.cart. They were generated with postconditions as `strict`, and without as `plain`.

Those of shop.account are `accounts`.
"""

import builtins
import copy
import importlib
import inspect
import math
import re
import sys
import unittest
from unittest import mock

import accounts
import plain
import strict
from shop import account, cart, money
from shop.cart import Line, Stock, Tier


class Calls(unittest.TestCase):
    def test_behave_as_the_original(self):
        for guard in (plain, strict):
            self.assertEqual(guard.share(3), 150)
            self.assertEqual(guard.share(3, parts=3, kind="other"), 100)
            self.assertEqual(inspect.signature(guard.share), inspect.signature(cart.share))
            self.assertEqual(guard.share.__doc__, "Splits an amount.")
            self.assertRaises(TypeError, guard.share, units=3)
            self.assertRaises(TypeError, guard.share, 3, 2, "food")
            self.assertEqual(guard.first([Line(2, 3)], Tier.GOLD, {"a": (1, None)}), 6)
            self.assertRaises(cart.Empty, guard.first, [], Tier.GOLD, {})
            source, target, stock, buffer = [1, 2], [], Stock(5), bytearray()
            guard.move(source, target)
            guard.Stock_take(stock, 2)
            guard.touch(buffer, buffer, bytearray())
            self.assertEqual((source, target, stock.level, buffer), ([1], [2], 3, b"\1"))
            self.assertEqual(guard.copy(type=[1]), [1])
            self.assertEqual(guard.sign("down"), -1)

    def test_copying_an_instance_is_no_patch(self):
        self.assertEqual(plain.first(copy.deepcopy([Line(1, 1)]), Tier.BASIC, {}), 1)

    def test_caller(self):
        class Sneaky(list):
            pass

        class Cheap(Line):
            pass

        shadowed, same, buffer = Stock(1), [1], bytearray()
        shadowed.take = print
        for message, function, *args in [
            ("`units` is not exactly of type int", plain.share, True),
            ("`parts` is not exactly", plain.share, 1, 2.0),
            ("`parts > 0` does not hold", plain.share, 1, 0),
            ("`lines`", plain.first, Sneaky(), Tier.GOLD, {}),
            ("`lines`", plain.first, [Line(1, 1), Cheap(1, 1)], Tier.GOLD, {}),
            ("`lines`", plain.first, [Line(1, False)], Tier.GOLD, {}),
            ("`tier`", plain.first, [], 2, {}),
            ("`notes`", plain.first, [], Tier.GOLD, {"a": (1, None, 2)}),
            ("`notes`", plain.first, [], Tier.GOLD, {b"a": (1, None)}),
            ("source is not target", plain.move, same, same),
            ("` raises", plain.move, [], []),
            ("allow_buffer_alias", plain.touch, buffer, bytearray(), buffer),
            ("`self`", plain.Stock_take, shadowed, 0),
            ("`self`", plain.Stock_take, Stock.__new__(Stock), 0),
            ("mode", plain.sign, "sideways"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(plain.CallerError, re.escape(message) + r".*\(fault: caller\)"):
                function(*args)
        self.assertEqual(same, [1])

    def test_callee(self):
        self.assertEqual(plain.wrong(20), 0)
        self.assertRaises(ZeroDivisionError, plain.wrong, 0)
        self.assertRaisesRegex(strict.CalleeError, "`result > 0` does not hold", strict.wrong, 20)
        self.assertRaisesRegex(strict.CalleeError, "no postcondition asks", strict.wrong, 0)

    def test_records_the_verdicts(self):
        self.assertEqual((plain.VERDICTS["share"], plain.VERDICTS["wrong"]), ("PROVED", "REFUTED"))
        self.assertEqual(plain.REPORT_DIGEST, "d1")


class Classes(unittest.TestCase):
    def test_methods_and_invariants(self):
        a = accounts.Account_new(1)
        accounts.Account_charge(a)
        self.assertEqual(accounts.Account_balance(a), accounts.Account_empty().balance)
        self.assertRaisesRegex(accounts.CalleeError, "class invariant", accounts.Account_charge, a)
        self.assertRaisesRegex(accounts.CallerError, "class invariant", accounts.Account_balance_set, a, 1)
        self.assertRaisesRegex(accounts.CallerError, "balance >= 0", accounts.Account_new, -1)
        with mock.patch.object(account.Account, "FEE", 0):
            self.assertRaises(accounts.GuardEnvironmentError, accounts.Account_charge, account.Account(1))

    def test_only_known_subclasses(self):
        class Free(account.Flat):
            pass

        basket = account.Basket([account.Item(1, "kg")])
        self.assertEqual(accounts.price(account.Flat(), basket, (1,), "a", "b"), 1100)
        self.assertRaises(accounts.CallerError, accounts.price, Free(), basket, [])
        self.assertRaises(accounts.CallerError, accounts.price, account.Flat(), basket, range(1))
        self.assertRaises(accounts.CallerError, accounts.price, account.Flat(), basket, [], 1)
        for patch in (mock.patch.object(account, "double", abs), mock.patch.object(money, "CENTS", 1)):
            with patch:
                self.assertRaises(accounts.GuardEnvironmentError, accounts.price, account.Flat(), basket, [])


def share(guard):
    return guard.share(1)


def first(guard):
    return guard.first([Line(1, 1)], Tier.GOLD, {})


def is_sku(guard):
    return guard.is_sku("a")


PATCHES = [
    ("cart._floor", share, mock.patch.object(cart, "_floor", lambda n: n)),
    ("cart._floor", share, mock.patch.object(cart, "_floor", money.to_cents)),
    ("cart.share", share, mock.patch.object(cart, "share", mock.Mock())),
    ("money.to_cents", share, mock.patch.object(money, "to_cents", abs)),
    ("money.CENTS", share, mock.patch.object(money, "CENTS", 100.0)),
    ("cart.money", share, mock.patch.object(cart, "money", mock.Mock())),
    ("cart.RATES", share, mock.patch.dict(cart.RATES, food=0)),
    ("cart.max", share, mock.patch.object(cart, "max", min, create=True)),
    ("cart.max", share, mock.patch.object(builtins, "max", lambda *a, real=max, **k: real(*a, **k))),
    ("math.gcd", share, mock.patch.object(math, "gcd", math.lcm)),
    ("cart.SKU", is_sku, mock.patch.object(cart, "SKU", re.compile("[a-z]*"))),
    ("cart.Line", first, mock.patch.object(Line, "total", lambda self: 0)),
    ("cart.Line", first, mock.patch.object(Line, "__getattr__", lambda self, name: 0, create=True)),
    ("cart.Empty", first, mock.patch.object(cart, "Empty", ValueError)),
]


class Environment(unittest.TestCase):
    def test_patched_after_import(self):
        for name, call, patch in PATCHES:
            with self.subTest(name):
                with patch, self.assertRaisesRegex(plain.GuardEnvironmentError, name):
                    call(plain)
                call(plain)

    def test_patched_before_import(self):
        for name, _, patch in PATCHES:
            with self.subTest(name), mock.patch.dict(sys.modules), patch:
                del sys.modules["plain"]
                with self.assertRaisesRegex(Exception, name + r".*\(fault: environment\)"):
                    importlib.import_module("plain")

    def test_changed_function(self):
        for part, value in (("__defaults__", (-5,)), ("__code__", (lambda n, least: 0).__code__)):
            before = getattr(cart._floor, part)
            setattr(cart._floor, part, value)
            self.assertRaisesRegex(plain.GuardEnvironmentError, "_floor", share, plain)
            setattr(cart._floor, part, before)

    def test_unrelated_patch(self):
        with mock.patch.object(cart, "_floor", None):
            self.assertTrue(is_sku(plain))

    def test_digit_limit(self):
        self.addCleanup(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)
        self.assertRaisesRegex(plain.GuardEnvironmentError, "4300 digits", share, plain)


unittest.main()
