#include "core/execute/Npy.h"

#include "core/runtime/Device.h"

#include <QRegularExpression>
#include <QtEndian>

namespace bufscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

Array fromColumnMajor(const Array &array) {
  Strided layout{0, array.type.shape, {}};
  std::int64_t stride = 1;
  for (const std::int64_t size : layout.sizes)
    layout.strides.push_back(std::exchange(stride, stride * size));
  return Device().gather(addressOf(array.data.data()), layout, array.type.element);
}

} // namespace

Array converted(const Array &array, Element element) {
  Array result{{element, array.type.shape}, {}};
  result.data.resize(result.type.bytes());
  for (std::int64_t i = 0, count = elementCount(array.type.shape); i < count; ++i)
    writeNumber(element, result.data.data(), i,
                readNumber(array.type.element, array.data.data(), i));
  return result;
}

std::string toNpy(const Array &array) {
  if (array.type.element == Element::BF16)
    return toNpy(converted(array, Element::F32));
  const ElementInfo &info = infoOf(array.type.element);
  std::string header = std::string("{'descr': '") + (info.bytes == 1 ? '|' : '<') + info.kind +
                       std::to_string(info.bytes) + "', 'fortran_order': False, 'shape': (";
  for (const std::int64_t size : array.type.shape)
    header += std::to_string(size) + ", ";
  header += "), }";
  // The data starts at a multiple of 64.
  header.append(63 - (header.size() + magic.size() + 4) % 64, ' ').push_back('\n');
  return std::string(magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header + array.data;
}

Result<Array> fromNpy(std::string_view bytes) {
  if (!bytes.starts_with(magic) || bytes.size() < 12)
    return Error{"it is not a .npy file"};
  const bool isShort = bytes[magic.size()] == 1;
  const std::size_t start = isShort ? 10 : 12;
  const std::size_t length =
      isShort ? qFromLittleEndian<quint16>(&bytes[8]) : qFromLittleEndian<quint32>(&bytes[8]);
  const QString header = QString::fromStdString(std::string(bytes.substr(start, length)));
  const auto type = QRegularExpression(R"('descr':\s*'[<|=]([a-zA-Z])(\d+)')").match(header);
  const auto shape = QRegularExpression(R"('shape':\s*\(([\d,\s]*)\))").match(header);
  const auto info = std::ranges::find_if(allElements(), [&](const ElementInfo &element) {
    return type.captured(1) == QChar(element.kind) && type.captured(2).toInt() == element.bytes;
  });
  if (info == allElements().end() || !shape.hasMatch() || start + length > bytes.size())
    return Error{"its header is cut short, or is not that of an array of little-endian numbers"};
  Array array{{info->element, {}}, std::string(bytes.substr(start + length))};
  auto needed = static_cast<double>(info->bytes);
  for (const QString &size : shape.captured(1).remove(' ').split(',', Qt::SkipEmptyParts)) {
    array.type.shape.push_back(size.toLongLong());
    needed *= size.toDouble();
  }
  if (needed != static_cast<double>(array.data.size()))
    return Error{"it has " + std::to_string(array.data.size()) + " bytes of data, which is not " +
                 array.type.text()};
  return !array.data.empty() && header.contains(QRegularExpression(R"('fortran_order':\s*True)"))
             ? fromColumnMajor(array)
             : array;
}

} // namespace bufscope
