// Writes the jobs, their records and the catalogue as TypeScript. The build saves it as build/wasm/types.ts.
#include <map>

#include "jobs/jobs.hpp"
#include "preprocess/standardisation.hpp"
#include "values.hpp"

namespace monogene {
namespace {

/// The unqualified name of `T`, parsed from this function's compiler-generated signature.
template <class T>
std::string getTypeName() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  const size_t start = signature.rfind("::") + 2;
  return std::string(signature.substr(start, signature.size() - start - 1));
}

template <class Record, class Member>
bool isNullableMember(Member Record::* pointer) {
  const auto isSameMember = [&]<class Other>(Other other) {
    if constexpr (std::is_same_v<Other, Member Record::*>) return other == pointer;
    return false;
  };
  return std::apply([&](auto... nullableMembers) { return (isSameMember(nullableMembers) || ...); },
                    kNullableMembers<Record>);
}

class DeclarationWriter {
 public:
  template <class T>
  std::string formatType(bool isNullable = false) {
    if constexpr (std::is_void_v<T>) {
      return "undefined";
    } else if constexpr (std::is_same_v<T, bool>) {
      return "boolean";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return isNullable ? "(number | null)" : "number";
    } else if constexpr (std::is_same_v<T, std::string>) {
      return "string";
    } else if constexpr (std::is_same_v<T, SavedModel>) {
      return "SavedModel";
    } else if constexpr (std::is_same_v<T, Json>) {
      return "OptionValue";
    } else if constexpr (std::is_same_v<T, Json::object_t>) {
      return "Record<string, OptionValue>";
    } else if constexpr (kIsSpecialisation<T, TypedArray>) {
      return std::is_same_v<T, TypedArray<int>> ? "Int32Array" : "Float64Array";
    } else if constexpr (kIsSpecialisation<T, std::optional>) {
      return formatType<typename T::value_type>(isNullable);
    } else if constexpr (kIsSpecialisation<T, std::vector>) {
      return formatType<typename T::value_type>(isNullable) + "[]";
    } else if constexpr (kIsTuple<T>) {
      return formatTuple(formatType<typename T::value_type>(isNullable), std::tuple_size_v<T>);
    } else {
      const auto [entry, isNew] = declarationByName_.try_emplace(getTypeName<T>());
      if (isNew) entry->second = formatDeclaration<T>(entry->first);
      return entry->first;
    }
  }

  template <class Result, class Job>
  std::string formatJob(const char* name, Result (* /*function*/)(const Job&)) {
    return formatMember(name, "{ job: " + formatType<Job>() + "; result: " + formatType<Result>() + " }");
  }
  template <class Result, class Job>
  std::string formatJob(const char* name, Result (* /*function*/)(const Matrix&, const Job&)) {
    return formatJob(name, static_cast<Result (*)(const Job&)>(nullptr));
  }

  [[nodiscard]] std::string formatDeclarations() const {
    std::string output;
    for (const auto& [name, declaration] : declarationByName_) output += declaration;
    return output;
  }

  static std::string formatInterface(const std::string& name, const std::string& members) {
    return "export interface " + name + " {\n" + members + "}\n";
  }

 private:
  static std::string formatMember(const char* name, const std::string& type, bool isOptional = false) {
    return "  " + std::string(name) + (isOptional ? "?: " : ": ") + type + ";\n";
  }

  static std::string formatTuple(const std::string& item, size_t size) {
    std::string items = item;
    for (size_t i = 1; i < size; ++i) items += ", " + item;
    return "[" + items + "]";
  }

  /// Declares an enumeration both as a union type and as an array of its values.
  static std::string formatEnum(const std::string& name, const std::vector<std::string>& enumeratorNames) {
    return "export const " + name + " = " + Json(enumeratorNames).dump() + " as const;\nexport type " + name +
           " = (typeof " + name + ")[number];\n";
  }

  template <class T>
  std::string formatDeclaration(const std::string& name) {
    if constexpr (std::is_enum_v<T>) {
      return formatEnum(name, listEnumeratorNames<T>());
    } else {
      std::string members;
      forEachMember<T>([&]<class Member, class Owner>(const char* memberName, Member Owner::* pointer) {
        members += formatMember(memberName, formatType<Member>(isNullableMember(pointer)),
                                kIsSpecialisation<Member, std::optional>);
      });
      return formatInterface(name, members);
    }
  }

  std::map<std::string, std::string> declarationByName_;
};

#define MONOGENE_DECLARE_JOB(name) members += types.formatJob(#name, &jobs::name);

std::string generateDeclarations() {
  DeclarationWriter types;
  std::string members;
  MONOGENE_STUDY_JOBS(MONOGENE_DECLARE_JOB)
  std::string text = DeclarationWriter::formatInterface("StudyJobs", std::exchange(members, ""));
  MONOGENE_PLAIN_JOBS(MONOGENE_DECLARE_JOB)
  text += DeclarationWriter::formatInterface("PlainJobs", members);
  types.formatType<Scaling>();
  types.formatType<Standardisation>();
  text += "export const CATALOGUE: " + types.formatType<Catalogue>() + " = " +
          val::global("JSON").call<std::string>("stringify", toJs(buildCatalogue())) + ";\n";
  return "export type OptionValue = string | number | number[];\n" + types.formatDeclarations() + text;
}

}  // namespace

EMSCRIPTEN_BINDINGS(declarations) { emscripten::function("declarations", &generateDeclarations); }

}  // namespace monogene
