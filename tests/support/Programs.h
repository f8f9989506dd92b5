// Generated tensor programs, for property tests and for measuring at scale.
#pragma once

#include <QByteArray>

namespace bufscope::test {

/// One function `@f` of `count` random tensor ops, loops and branches. Its values are `%v0`,
/// `%v1`...
QByteArray randomProgram(unsigned seed, int count);
/// The same, with shared accumulators, tiled loops, late and repeated offsets and pads. `%i` may be
/// 0 to 4.
QByteArray fixableProgram(unsigned seed, int count);
/// One alias chain of `length` inserts, which One-Shot analyses in about length⁴ time.
QByteArray insertChain(int length);
/// `functions` transformer-like functions of `layers` layers each, at about 40 ops a layer.
QByteArray layeredModel(int layers, int functions = 1);

} // namespace bufscope::test
