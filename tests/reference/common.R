# Helpers of the scripts that generate the reference fixtures. Run the scripts from the repository root.
suppressMessages(library(jsonlite))

get_fixture_path <- function(name) file.path("tests/reference/fixtures", paste0(name, ".json"))
save_fixture <- function(name, value) write_json(value, get_fixture_path(name), digits = 10, na = "null")

# Calls `compute_expected(x, y, x_test, inner_fold)` for each study. `x` and `x_test` are genes × samples matrices of 40
# training and 20 test samples; `y` and `inner_fold` give the class and inner fold of each training sample.
map_studies <- function(compute_expected) {
  lapply(read_json(get_fixture_path("studies"), simplifyVector = TRUE), function(study) {
    compute_expected(study$values[, 1:40], factor(study$classOf[1:40]), study$values[, 41:60], study$innerFold)
  })
}
