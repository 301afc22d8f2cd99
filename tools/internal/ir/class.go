package ir

import (
	"math/big"
	"slices"
	"strings"
	"sync"
)

// Class is an exception class. Only the class of an exception is observed.
// Classes are interned: compare them with ==.
type Class struct {
	Module, Name string // Module is "builtins" for the built-in ones
	Bases        []*Class
	key          string
}

var classes sync.Map

// ClassOf returns the exception class with this name and these bases.
func ClassOf(module, name string, bases ...*Class) *Class {
	keys := make([]string, len(bases))
	for i, b := range bases {
		keys[i] = b.key
	}
	c := &Class{Module: module, Name: name, Bases: bases, key: module + ":" + name + "(" + strings.Join(keys, ",") + ")"}
	got, _ := classes.LoadOrStore(c.key, c)
	return got.(*Class)
}

// Builtin returns the built-in exception class of that name, or nil.
func Builtin(name string) *Class {
	var base string
	switch name {
	case "BaseException":
		return ClassOf("builtins", name)
	case "Exception", "KeyboardInterrupt", "SystemExit", "GeneratorExit":
		base = "BaseException"
	case "ArithmeticError", "AssertionError", "AttributeError", "BufferError", "EOFError", "ImportError",
		"LookupError", "MemoryError", "NameError", "OSError", "ReferenceError", "RuntimeError", "StopIteration",
		"SyntaxError", "SystemError", "TypeError", "ValueError", "Warning":
		base = "Exception"
	case "FloatingPointError", "OverflowError", "ZeroDivisionError":
		base = "ArithmeticError"
	case "IndexError", "KeyError":
		base = "LookupError"
	case "ModuleNotFoundError":
		base = "ImportError"
	case "UnboundLocalError":
		base = "NameError"
	case "NotImplementedError", "RecursionError":
		base = "RuntimeError"
	case "UnicodeError":
		base = "ValueError"
	case "UnicodeDecodeError", "UnicodeEncodeError", "UnicodeTranslateError":
		base = "UnicodeError"
	case "ConnectionError", "FileExistsError", "FileNotFoundError", "InterruptedError", "IsADirectoryError",
		"NotADirectoryError", "PermissionError", "TimeoutError":
		base = "OSError"
	case "DeprecationWarning", "FutureWarning", "PendingDeprecationWarning", "RuntimeWarning", "UserWarning":
		base = "Warning"
	default:
		return nil
	}
	return ClassOf("builtins", name, Builtin(base))
}

// Extends reports whether c is one of bases or a subclass of one.
func (c *Class) Extends(bases ...*Class) bool {
	return slices.Contains(bases, c) || slices.ContainsFunc(c.Bases, func(b *Class) bool { return b.Extends(bases...) })
}

// Key identifies the class, its bases included.
func (c *Class) Key() string { return c.key }

// Exception is what a contract can tell of a raised exception.
type Exception struct {
	Class    *Class
	Explicit bool // first thrown by a raise statement of the user's
}

// Throws returns the exception of the operation n, apart from its operands and
// callees, and whether it can raise it.
func (n *Node) Throws() (Exception, bool) {
	switch n.Op {
	case FloorDiv, Mod:
		divisor, constant := n.Args[1].Value.(*big.Int)
		return Exception{Class: Builtin("ZeroDivisionError")}, !constant || n.Args[1].Op != Const || divisor.Sign() == 0
	case Index, SetIndex:
		return Exception{Class: Builtin("IndexError")}, true
	case Lookup:
		return Exception{Class: Builtin("KeyError")}, true
	case Raise:
		return Exception{n.Classes[0], n.N == 1}, true
	}
	return Exception{}, false
}

// Permits reports whether the contract of f lets e escape.
func (f *Func) Permits(e Exception) bool {
	return slices.ContainsFunc(f.Ensures, func(c *Clause) bool {
		return c.Expr.Any(func(n *Node) bool {
			if n.Op != Raised || len(n.Classes) > 0 {
				return n.Op == Raised && e.Class.Extends(n.Classes...)
			}
			return e.Class.Extends(Builtin("ValueError")) || e.Explicit && !e.Class.Extends(Builtin("AssertionError"))
		})
	})
}
