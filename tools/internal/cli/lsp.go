package cli

import (
	"context"
	"errors"

	"github.com/veripy/rules_veripy/tools/internal/config"
	"github.com/veripy/rules_veripy/tools/internal/lsp"
	"github.com/veripy/rules_veripy/tools/internal/pipeline"
	pb "github.com/veripy/rules_veripy/tools/proto"
)

func init() {
	register(verb{name: "lsp", summary: "Serve an editor on standard input and output.", setup: setupLSP})
}

func setupLSP(flags *flagSet) runFunc {
	tools, settings := addToolFlags(flags), addProjectFlags(flags)
	flags.Bool("stdio", true, "accepted because some editors pass it")
	return func(ctx context.Context, env *Env, _ []string) error {
		if _, err := tools.backends.names(); err != nil {
			return err
		}
		if _, err := settings.load(""); err != nil {
			return err
		}
		defer tools.python.close()
		err := lsp.Serve(ctx, env.Stdin, env.Stdout, lsp.Options{
			Config: settings.load,
			Verify: func(ctx context.Context, cfg config.Config, projects []*pipeline.Project) (*pb.Report, error) {
				options, err := tools.options(cfg)
				if err != nil {
					return nil, err
				}
				options.Detailed, options.Explain = true, true
				return verifyOnce(ctx, options, projects)
			},
		})
		if errors.Is(err, lsp.ErrNoShutdown) {
			return errFailed
		}
		return err
	}
}
