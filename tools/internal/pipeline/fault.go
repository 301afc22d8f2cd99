package pipeline

import (
	"fmt"
	"runtime/debug"
)

// InternalError is a fault of veripy's own. No verdict is given beside one.
type InternalError struct{ What string }

func (e *InternalError) Error() string {
	return "INTERNAL ERROR: " + e.What + "\nThis is a bug in veripy, not in your code. Please report it with the file that caused it."
}

// Recover runs f, and turns a panic into an InternalError, so that its callers
// still end their child processes.
func Recover(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &InternalError{fmt.Sprintf("%v\n%s", r, debug.Stack())}
		}
	}()
	return f()
}
