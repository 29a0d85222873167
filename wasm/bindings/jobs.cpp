// Binds the core's jobs, and the matrix that a study's jobs run on.
#include "jobs/jobs.hpp"

#include "preprocess/scaling.hpp"
#include "preprocess/standardisation.hpp"
#include "preprocess/step.hpp"
#include "values.hpp"

namespace monogene {
namespace {

struct Study {
  Matrix values;
  /// Present once the values have been transformed.
  std::optional<LearnerCache> learnerCache;
};

template <class Job, class Handler>
val runJob(const val& jsJob, Handler handler) {
  return callWithErrorTranslation([&] {
    Job job{};
    fromJs(jsJob, "job", job);
    if constexpr (std::is_void_v<decltype(handler(job))>) {
      handler(job);
      return val::undefined();
    } else {
      return toJs(handler(job));
    }
  });
}

template <class Result, class Job>
val callJob(Result (*handler)(const Job&), const val& job) {
  return runJob<Job>(job, handler);
}

template <class Result, class Job>
val callJob(Result (*handler)(const Matrix&, const Job&), const val& job, const Study& study) {
  return runJob<Job>(job, [&](const Job& parsedJob) { return handler(study.values, parsedJob); });
}

/// The view is valid until the next call into the module, which may grow the heap.
val getValuesView(Study& study) { return val(emscripten::typed_memory_view(study.values.size(), study.values.data())); }

void resizeStudy(Study& study, int geneCount, int sampleCount) {
  study.learnerCache.reset();
  study.values = Matrix();
  callWithErrorTranslation([&] { study.values.resize(geneCount, sampleCount); });
}

val scaleStudy(Study& study, const val& scaling) {
  return runJob<Scaling>(scaling, [&](const Scaling& parsedScaling) {
    applyScaling(parsedScaling, study.values);
    study.learnerCache.emplace(study.values);
  });
}

val standardiseStudy(Study& study, const val& standardisation) {
  return runJob<Standardisation>(standardisation, [&](const Standardisation& parsedStandardisation) {
    study.learnerCache.reset();
    standardiseWithinStrata(parsedStandardisation, study.values);
    study.learnerCache.emplace(study.values);
  });
}

}  // namespace

#define MONOGENE_BIND_STUDY_JOB(name) \
  study.function(#name, +[](Study& self, const val& job) { return callJob(&jobs::name, job, self); });
#define MONOGENE_BIND_PLAIN_JOB(name) \
  emscripten::function(#name, +[](const val& job) { return callJob(&jobs::name, job); });

EMSCRIPTEN_BINDINGS(jobs) {
  const emscripten::class_<Study> study("Study");
  study.constructor<>()
      .function("cells", &getValuesView)
      .function("resize", &resizeStudy)
      .function("scale", &scaleStudy)
      .function("standardise", &standardiseStudy);
  MONOGENE_STUDY_JOBS(MONOGENE_BIND_STUDY_JOB)
  MONOGENE_PLAIN_JOBS(MONOGENE_BIND_PLAIN_JOB)
}

}  // namespace monogene
