// Damages good input at random, in the same way for the same seed.
#pragma once

#include <QByteArrayList>

#include <random>

namespace bufscope::test {

class Mutator {
public:
  /// `words` are what the parser looks for, and so what is worth putting in odd places.
  Mutator(unsigned seed, QByteArrayList words) : random(seed), words(std::move(words)) {}

  QByteArray operator()(QByteArray bytes) {
    for (qsizetype left = 1 + below(4); left > 0; --left) {
      const qsizetype at = below(bytes.size() + 1);
      const qsizetype length = std::min(below(below(2) == 0 ? 4 : 200), bytes.size() - at);
      switch (below(6)) {
      case 0:
        bytes.replace(at, length, QByteArray(1, static_cast<char>(random())));
        break;
      case 1:
        bytes.remove(at, length);
        break;
      case 2:
        bytes.insert(below(bytes.size() + 1), bytes.mid(at, length).repeated(1 + below(3)));
        break;
      case 3:
        bytes.truncate(below(4) == 0 ? at : bytes.size());
        break;
      default:
        bytes.replace(at, below(2) == 0 ? 0 : std::min<qsizetype>(length, 3),
                      words[below(words.size())]);
      }
    }
    return bytes;
  }

private:
  qsizetype below(qsizetype limit) { return static_cast<qsizetype>(random() % limit); }

  std::mt19937 random;
  QByteArrayList words;
};

} // namespace bufscope::test
