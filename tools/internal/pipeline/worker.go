package pipeline

import (
	"context"
	"errors"

	"github.com/veripy/rules_veripy/tools/internal/ir"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

// A worker is one process of one back end.
type worker struct{}

var errUnwired = errors.New("package prove is not connected yet")

func startWorker(Backend, *Options) *worker               { return &worker{} }
func (w *worker) close()                                  {}
func (w *worker) version(context.Context) (string, error) { return "", errUnwired }
func (w *worker) prove(context.Context, *ir.Program, *ir.Func) (*pb.Proof, error) {
	return nil, errUnwired
}
