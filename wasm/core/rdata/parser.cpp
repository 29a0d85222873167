// The format is described in "R Internals", section 1.8, Serialization Formats.
#include "rdata/parser.hpp"

#include <algorithm>
#include <cstring>

namespace monogene::rdata {
namespace {

/// The low byte of a value's flags: R's SEXPTYPE, or a code that only serialisation uses.
enum TypeCode : std::uint8_t {
  kSymbol = 1,
  kPairlist = 2,
  kClosure = 3,
  kEnvironment = 4,
  kPromise = 5,
  kCall = 6,
  kSpecial = 7,
  kBuiltin = 8,
  kString = 9,
  kLogical = 10,
  kInteger = 13,
  kDouble = 14,
  kComplex = 15,
  kCharacter = 16,
  kDots = 17,
  kList = 19,
  kExpression = 20,
  kBytecode = 21,
  kExternalPointer = 22,
  kWeakReference = 23,
  kRaw = 24,
  kS4 = 25,
  kAltrep = 238,
  kPairlistWithAttributes = 239,
  kCallWithAttributes = 240,
  kBaseEnvironment = 241,
  kEmptyEnvironment = 242,
  kSharedCallReference = 243,
  kSharedCallDefinition = 244,
  kPersistentName = 247,
  kPackage = 248,
  kNamespace = 249,
  kBaseNamespace = 250,
  kMissingArgument = 251,
  kUnboundValue = 252,
  kGlobalEnvironment = 253,
  kNull = 254,
  kReference = 255,
};

constexpr std::int32_t kTypeMask = 0xff;
constexpr std::int32_t kAttributesFlag = 1 << 9;
constexpr std::int32_t kTagFlag = 1 << 10;
constexpr std::int32_t kLatin1Flag = 1 << 14;
constexpr std::int32_t kUtf8Flag = 1 << 15;

constexpr int kMaxEncodingNameLength = 63;
/// No task needs more bytes than this at once, so a task never starts without its input.
constexpr size_t kLookaheadBytes = 96;
/// Even one byte an element would exceed the limit on a file's size.
constexpr std::int64_t kMaxVectorLength = std::int64_t{1} << 32;

[[noreturn]] void throwCorrupt(const char* field, std::int64_t value) {
  throw InputError(std::string("the R data file is damaged (invalid ") + field + " " + std::to_string(value) +
                   "). Download or save it again");
}

void checkLimit(std::int64_t count, std::int64_t limit, const char* unit) {
  if (count <= limit) return;
  std::string digits = std::to_string(limit);
  for (auto index = std::ssize(digits) - 3; index > 0; index -= 3) digits.insert(index, ",");
  throw InputError("the R data file declares more than the limit of " + digits + " " + unit +
                   ". If it is intact, save the expression object alone with saveRDS");
}

/// Reverses the bytes of each `Width`-byte word, 16 bytes at a time.
template <int Width>
[[gnu::noinline]] void swapByteOrder(std::span<std::uint8_t> bytes) {
  using ByteVector = std::uint8_t __attribute__((vector_size(16)));
  constexpr int kMask = Width - 1;
  size_t offset = 0;
  for (; offset + sizeof(ByteVector) <= bytes.size(); offset += sizeof(ByteVector)) {
    ByteVector lanes;
    std::memcpy(&lanes, &bytes[offset], sizeof lanes);
    lanes = __builtin_shufflevector(lanes, lanes, kMask, 1 ^ kMask, 2 ^ kMask, 3 ^ kMask, 4 ^ kMask, 5 ^ kMask,
                                    6 ^ kMask, 7 ^ kMask, 8 ^ kMask, 9 ^ kMask, 10 ^ kMask, 11 ^ kMask, 12 ^ kMask,
                                    13 ^ kMask, 14 ^ kMask, 15 ^ kMask);
    std::memcpy(&bytes[offset], &lanes, sizeof lanes);
  }
  for (; offset < bytes.size(); offset += Width) std::ranges::reverse(bytes.subspan(offset, Width));
}

}  // namespace

const RecordBlock& Parser::parse(bool isLast) {
  block_.records.clear();
  block_.numbers.clear();
  block_.text.clear();
  block_.encodings.clear();
  while (!tasks_.empty() && (isLast || input_.size() >= kLookaheadBytes)) {
    const Task task = tasks_.back();
    tasks_.pop_back();
    runTask(task);
  }
  // R also ignores what follows the top-level value.
  if (tasks_.empty()) input_.readBytes(input_.size());
  return block_;
}

void Parser::pushTask(const Task& task) {
  checkLimit(std::ssize(tasks_), limits_.maxDepth, "levels of nesting");
  tasks_.push_back(task);
}

void Parser::runTask(Task task) {
  if (task.count == 0 && task.step != Step::kStringBytes) return;
  // A finished task stays on the stack until its last value is read, so that the stack's size reflects the nesting.
  const auto readNextInteger = [&] {
    task.count--;
    tasks_.push_back(task);
    return input_.readInteger();
  };
  switch (task.step) {
    case Step::kHeader: return readHeader();
    case Step::kValues: return readValue(readNextInteger(), task);
    case Step::kStrings: return readStringHeader(readNextInteger(), task.parent);
    case Step::kPairlistTail: {
      const std::int32_t flags = input_.readInteger();
      const int type = flags & kTypeMask;
      if (type == kPairlist || type == kCall) return pushPairlistCell(flags, task.parent, kNoParent);
      // A dotted pair, as in the state of an ALTREP vector, ends in a value.
      if (type != kNull) readValue(flags, task);
      return;
    }
    case Step::kConstantCount: return pushTask({Step::kConstants, kNoParent, readLength()});
    case Step::kConstants: {
      const int type = readNextInteger();
      return type == kBytecode ? pushBytecode() : readBytecodeCall(type);
    }
    case Step::kBytecodeCalls: return readBytecodeCall(input_.readInteger());
    default: return readBytes(task);
  }
}

void Parser::readHeader() {
  auto magic = input_.readBytes(2);
  isWorkspace_ = magic[0] == 'R' && magic[1] == 'D';
  // A workspace starts with a line such as "RDX3", and continues as a single object does.
  if (isWorkspace_) magic = input_.readBytes(5).last(2);
  if ((magic[0] != 'X' && magic[0] != 'B') || magic[1] != '\n') throwCorrupt("format code", magic[0]);
  input_.isBigEndian = magic[0] == 'X';
  const int version = input_.readInteger();
  if (version != 2 && version != 3) throwCorrupt("serialisation version", version);
  input_.readBytes(8);  // The writer's and the oldest possible reader's versions of R.
  if (version == 3) {
    const int length = input_.readInteger();
    if (length < 0 || length > kMaxEncodingNameLength) throwCorrupt("length of the encoding's name", length);
    const auto name = input_.readBytes(length);
    nativeEncoding_.assign(name.begin(), name.end());
    std::erase_if(nativeEncoding_, [](char letter) { return letter < ' ' || letter > '~'; });
  }
  pushTask({Step::kValues, kRootParent});
}

// Tasks run in the reverse of the order in which they are pushed.
void Parser::readValue(std::int32_t flags, const Task& task) {
  const int type = flags & kTypeMask;
  const bool hasAttributes = (flags & kAttributesFlag) != 0;
  switch (type) {
    case kNull: addNode(RecordKind::kNull, task); return;
    case kReference: return readReference(flags, task);
    case kSymbol:
      references_.push_back(addNode(RecordKind::kSymbol, task, 1));
      return pushTask({Step::kStrings, references_.back()});
    case kEnvironment:
      input_.readInteger();  // Whether it is locked.
      references_.push_back(addNode(RecordKind::kEnvironment, task));
      pushTask({Step::kValues});  // Attributes.
      pushTask({Step::kValues, references_.back(), 2});
      return pushTask({Step::kValues});  // The enclosing environment.
    case kPairlist:
    case kCall: {
      const std::int32_t node = addNode(RecordKind::kPairlist, task);
      return pushPairlistCell(flags, node, node);
    }
    case kAltrep: {
      const std::int32_t node = addNode(RecordKind::kAltrep, task);
      pushTask({Step::kValues, node, 1, Role::kAttributes});
      return pushTask({Step::kValues, node, 2});
    }
    case kS4: return pushTask({Step::kValues, addNode(RecordKind::kS4, task), hasAttributes, Role::kAttributes});
    case kLogical:
    case kInteger:
    case kDouble:
    case kCharacter:
    case kList: return readVector(type, task, hasAttributes);
    default: break;
  }

  addNode(RecordKind::kOpaque, task);
  const auto skipAttributes = [&] { pushTask({Step::kValues, kNoParent, hasAttributes}); };
  const auto addOpaqueReference = [&] {
    references_.push_back(kNoParent);
    checkLimit(std::ssize(references_), limits_.maxNodes, "objects");
  };
  switch (type) {
    case kBaseEnvironment:
    case kEmptyEnvironment:
    case kBaseNamespace:
    case kMissingArgument:
    case kUnboundValue:
    case kGlobalEnvironment: return;
    case kClosure:
    case kPromise:
    case kDots: return pushPairlistCell(flags, kNoParent, kNoParent);
    case kString: return readStringHeader(flags, kNoParent);
    case kPersistentName:
    case kPackage:
    case kNamespace:
      input_.readInteger();  // Always 0.
      addOpaqueReference();
      return pushTask({Step::kStrings, kNoParent, readLength()});
    case kExternalPointer:
    case kWeakReference:
      addOpaqueReference();
      return pushTask({Step::kValues, kNoParent, (type == kExternalPointer ? 2 : 0) + hasAttributes});
    case kSpecial:
    case kBuiltin:
    case kRaw:
    case kComplex:
      skipAttributes();
      return pushTask({Step::kSkippedBytes, kNoParent, readLength() * (type == kComplex ? 16 : 1)});
    case kExpression: return pushTask({Step::kValues, kNoParent, readLength() + hasAttributes});
    case kBytecode:
      input_.readInteger();  // The number of shared calls.
      skipAttributes();
      return pushBytecode();
    default: throwCorrupt("type", type);
  }
}

void Parser::readVector(int type, const Task& task, bool hasAttributes) {
  const std::int64_t length = readLength();
  Task contents{Step::kValues, kNoParent, length};
  std::int32_t node = kNoParent;
  if (type == kList) {
    checkLimit(length, limits_.maxNodes, "objects");
    node = contents.parent = addNode(RecordKind::kList, task, length);
  } else if (type == kCharacter) {
    checkLimit(length, limits_.maxStrings, "strings");
    contents.step = Step::kStrings;
    node = contents.parent = addNode(RecordKind::kCharacter, task, length);
  } else {
    const bool isCounted = length > limits_.maxShortLength && task.parent != kNoParent;
    const bool isOversized = isCounted && cellCount_ + length > limits_.maxCells;
    if (isCounted && !isOversized) cellCount_ += length;
    const RecordKind kind = type == kDouble    ? RecordKind::kDouble
                            : type == kInteger ? RecordKind::kInteger
                                               : RecordKind::kLogical;
    node = isOversized ? addNode(RecordKind::kOversized, task) : addNode(kind, task, length);
    const Step step = type == kDouble ? Step::kDoubleBytes : Step::kIntegerBytes;
    const bool isSkipped = isOversized || node == kNoParent;
    contents = {isSkipped ? Step::kSkippedBytes : step, node, length * (type == kDouble ? 8 : 4)};
  }
  if (hasAttributes) pushTask({Step::kValues, node, 1, Role::kAttributes});
  pushTask(contents);
}

void Parser::readReference(std::int32_t flags, const Task& task) {
  const std::int64_t packedIndex = static_cast<std::uint32_t>(flags) >> 8;
  const std::int64_t index = packedIndex != 0 ? packedIndex : input_.readInteger();
  if (index < 1 || index > std::ssize(references_)) throwCorrupt("reference", index);
  const std::int32_t node = references_[index - 1];
  if (node == kNoParent) {
    addNode(RecordKind::kOpaque, task);
  } else if (task.parent != kNoParent) {
    checkLimit(++attachmentCount_, limits_.maxStrings, "references");
    block_.records.push_back({RecordKind::kReference, task.parent, task.role, node});
  }
}

void Parser::pushPairlistCell(std::int32_t flags, std::int32_t node, std::int32_t attributeOwner) {
  pushTask({Step::kPairlistTail, node});
  pushTask({Step::kValues, node});
  if ((flags & kTagFlag) != 0) pushTask({Step::kValues, node, 1, Role::kTag});
  if ((flags & kAttributesFlag) != 0) pushTask({Step::kValues, attributeOwner, 1, Role::kAttributes});
}

void Parser::readStringHeader(std::int32_t flags, std::int32_t node) {
  if ((flags & kTypeMask) != kString) throwCorrupt("type of string", flags & kTypeMask);
  const std::int32_t length = input_.readInteger();
  if (length < -1) throwCorrupt("length of string", length);
  const std::int64_t byteCount = std::max(length, 0);
  // Early versions of R wrote attributes for strings.
  if ((flags & kAttributesFlag) != 0) pushTask({Step::kValues});
  if (node == kNoParent) return pushTask({Step::kSkippedBytes, node, byteCount});
  checkLimit(++stringCount_, limits_.maxStrings, "strings");
  checkLimit(textByteCount_ += byteCount, limits_.maxTextBytes, "bytes of text");
  stringEncoding_ = length < 0                   ? StringEncoding::kMissing
                    : (flags & kUtf8Flag) != 0   ? StringEncoding::kUtf8
                    : (flags & kLatin1Flag) != 0 ? StringEncoding::kLatin1
                                                 : StringEncoding::kNative;
  pushTask({Step::kStringBytes, node, byteCount});
}

void Parser::readBytes(Task task) {
  const std::int64_t width = task.step == Step::kDoubleBytes ? 8 : task.step == Step::kIntegerBytes ? 4 : 1;
  // Asking for at least one element detects the end of a truncated stream.
  const std::int64_t availableCount = std::max(static_cast<std::int64_t>(input_.size()) / width * width, width);
  const auto bytes = input_.readBytes(std::min(task.count, availableCount));
  task.count -= std::ssize(bytes);
  if (task.count > 0) tasks_.push_back(task);
  if (task.step == Step::kStringBytes) {
    string_.insert(string_.end(), bytes.begin(), bytes.end());
    if (task.count == 0) finishString(task.parent);
  } else if (task.step != Step::kSkippedBytes) {
    block_.numbers.insert(block_.numbers.end(), bytes.begin(), bytes.end());
    if (input_.isBigEndian)
      (width == 8 ? swapByteOrder<8> : swapByteOrder<4>)(std::span(block_.numbers).last(bytes.size()));
    addPayload(RecordKind::kNumbers, task.parent, bytes.size());
  }
}

void Parser::finishString(std::int32_t node) {
  bool isAscii = true;
  for (std::uint8_t& byte : string_) {
    isAscii &= byte < 0x80;
    if (byte == 0) byte = ' ';
  }
  const bool isMissing = stringEncoding_ == StringEncoding::kMissing;
  block_.encodings.push_back(isAscii && !isMissing ? StringEncoding::kUtf8 : stringEncoding_);
  block_.text.insert(block_.text.end(), string_.begin(), string_.end());
  block_.text.push_back(0);
  string_.clear();
  addPayload(RecordKind::kStrings, node, 1);
}

/// Byte code is a vector of instructions, and then its constants, each preceded by a type code.
void Parser::pushBytecode() {
  pushTask({Step::kConstantCount});
  pushTask({Step::kValues});
}

/// Among the constants of byte code, calls have an encoding of their own, which shares repeated subexpressions.
void Parser::readBytecodeCall(int type) {
  if (type == kSharedCallReference) {
    input_.readInteger();
    return;
  }
  if (type == kSharedCallDefinition) {
    input_.readInteger();
    type = input_.readInteger();
  }
  const bool hasAttributes = type == kCallWithAttributes || type == kPairlistWithAttributes;
  if (!hasAttributes && type != kCall && type != kPairlist) return pushTask({Step::kValues});
  pushTask({Step::kBytecodeCalls});                         // The tail.
  pushTask({Step::kBytecodeCalls});                         // The head.
  pushTask({Step::kValues, kNoParent, 1 + hasAttributes});  // The attributes and the tag.
}

std::int64_t Parser::readLength() {
  const std::int32_t length = input_.readInteger();
  if (length < -1) throwCorrupt("length", length);
  if (length >= 0) return length;
  const std::int64_t highWord = static_cast<std::uint32_t>(input_.readInteger());
  const std::int64_t lowWord = static_cast<std::uint32_t>(input_.readInteger());
  checkLimit(highWord == 0 ? lowWord : kMaxVectorLength + 1, kMaxVectorLength, "elements in a vector");
  return lowWord;
}

/// Returns the new node's index, or kNoParent if it lies inside skipped code and nothing can refer to it.
std::int32_t Parser::addNode(RecordKind kind, const Task& task, std::int64_t length) {
  if (task.parent == kNoParent && kind != RecordKind::kSymbol && kind != RecordKind::kEnvironment) return kNoParent;
  checkLimit(nodeCount_ + 1, limits_.maxNodes, "objects");
  block_.records.push_back({kind, task.parent, task.role, static_cast<std::int32_t>(length)});
  return static_cast<std::int32_t>(nodeCount_++);
}

void Parser::addPayload(RecordKind kind, std::int32_t node, size_t size) {
  auto& records = block_.records;
  if (records.empty() || records.back().kind != kind || records.back().parent != node)
    records.push_back({kind, node, Role::kElement, 0});
  records.back().size += static_cast<std::int32_t>(size);
}

}  // namespace monogene::rdata
