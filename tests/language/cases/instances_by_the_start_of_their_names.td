// EXPECT: same
// The plain characters after ^ are compared first, but the last of them may be optional, or one of two choices.
class A;
class B : A;
def ab : A;
def a : B;
def abb : B;
def cab : A;
def other;
def Found {
  list<A> Plain = !instances<A>("^ab");
  list<A> Optional = !instances<A>("^ab?$");
  list<A> Repeated = !instances<A>("^ab*$");
  list<A> Counted = !instances<A>("^ab{0,1}$");
  list<A> Either = !instances<A>("^abb|^c");
  list<A> Anywhere = !instances<A>("ab");
  list<B> Derived = !instances<B>("^");
  list<A> Longer = !instances<A>("^abbbbbbbbbbbbbbbbbbbbbb");
}
