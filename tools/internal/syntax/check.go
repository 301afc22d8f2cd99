package syntax

func check(m *Module)  {}
func checkExpr(e Expr) {}
