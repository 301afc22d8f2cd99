package syntax

// Parse parses a file. A failure is an *Error.
func Parse(src []byte) (*Module, error) {
	return nil, &Error{Pos{1, 1}, CodeSyntax, "the parser is not written yet"}
}

// ParseExpr parses one Python expression, such as a string annotation.
func ParseExpr(src string) (Expr, error) {
	return nil, &Error{Pos{1, 1}, CodeSyntax, "the parser is not written yet"}
}

// Unparse returns source text for a node.
func Unparse(n Node) string { return "" }
