"""The gradient of the negative log-likelihood of logistic regression, and the sign that is easily lost on the way."""

from verify import Theorem, derivative, dot, exp, log, sum_of

theorem = Theorem("Logistic gradient")
N = theorem.count("N")
theta, z = theorem.vector("theta", "x")
x, y = theorem.family("x", N), theorem.family("y", N, among=[0, 1])
mu = theorem.define("mu", z, 1 / (1 + exp(-dot(theta, z))))
loss = sum_of(lambda i: -y[i] * log(mu(x[i])) - (1 - y[i]) * log(1 - mu(x[i])), 1, N)

def d(u): return derivative(u, theta)
def S(b): return sum_of(lambda i: b(x[i], y[i], mu(x[i])), 1, N)
a38 = S(lambda x,y,m: -y/m*d(m) - (1-y)/(1-m)*d(1-m))
def a39(s): return S(lambda x,y,m: -y/m*(m*(1-m)*d(s*dot(theta,x))) - (1-y)/(1-m)*(-m*(1-m)*d(s*dot(theta,x))))
theorem.claim("chain_rule", d(loss) == a38)
theorem.erratum("inner", a38 == a39(-1), repair=a38 == a39(1))
theorem.erratum("printed", d(loss) == S(lambda x,y,m: (y-m)*x), repair=d(loss) == S(lambda x,y,m: (m-y)*x))
