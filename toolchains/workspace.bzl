"""Provides the toolchains to a workspace that does not use Bzlmod."""

load("//toolchains/private:repositories.bzl", "declare_repositories")

# buildifier: disable=unnamed-macro
def veripy_register_toolchains(**kwargs):
    """Declares and registers the toolchains, from a `WORKSPACE` file.

    Args:
      **kwargs: The attributes of `configure`. Here `prebuilt` is on unless it is turned off.
    """
    declare_repositories(**({"prebuilt": True} | kwargs))
    native.register_toolchains("@veripy_toolchains//:all")
