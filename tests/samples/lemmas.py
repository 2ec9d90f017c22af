"""Each kind of result that a module can give. With notes.md, the source of schema-1.json."""

from verify import Theorem, grad, norm

theorem = Theorem("A sample")
a, b = theorem.real("a", "b")
am_gm = theorem.claim("am_gm", 2 * a * b <= a**2 + b**2)
theorem.claim("quartic", 2 * a**2 * b**2 <= a**4 + b**4, using=[am_gm.where(a=a**2, b=b**2)])
theorem.erratum("too_strong", 3 * a * b <= a**2 + b**2)
theorem.erratum("no_value", a / a == 1)
theorem.informal("remark", "Squares are useful.")

L = theorem.positive("L")
f = theorem.function("f", smooth=L)
x = theorem.vector("x")
theorem.claim("descent", f(x - grad(f)(x) / L) <= f(x) - norm(grad(f)(x)) ** 2 / (2 * L))
