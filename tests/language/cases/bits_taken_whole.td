// EXPECT: same
// Bits that copy all of another value, or only its low part, and bits that are joined into a string.
class Copy<bits<4> given> {
  bits<4> Unset;
  bits<4> Half = {1, 0, ?, ?};
  bits<4> Whole = given;
  bits<2> Low = given{1...0};
  bits<4> OfUnset = Unset;
  bits<4> OfCopy = OfUnset;
  bits<4> OfHalf = Half;
  bits<4> Negative = -3;
  string Joined = !interleave([given, Negative], ",");
}
def Known : Copy<9>;
def Set : Copy<-7> { let Unset = 5; }
