fault:
  en: >-
    The grader failed while marking this submission. That is not your fault, and this score is not
    final. Please tell your instructor.
  zh: 评分程序在批改这份提交时出了故障。这不是你的问题，当前分数也不是最终成绩，请告知老师。
unfinished:
  en: >-
    The grading machine was too slow or short of memory, so this submission was not fully graded.
    That is not your fault. The points earned so far are kept, and this score is not final. Submit
    again, or tell your instructor.
  zh: 评分机器过慢或内存不足，这份提交没有批改完。这不是你的问题。已得的分数保留，当前分数不是最终成绩。请重新提交，或告知老师。

went-on: {en: Everything else still ran., zh: 其余语句照常运行。}
next-cell: {en: The cells below it still ran., zh: 后面的单元格照常运行。}
forbidden:
  en: >-
    During grading, code cannot start other processes, use the network, or open files outside the
    notebook's folder. That is what a PermissionError means here.
  zh: 评分时，代码不能启动其他进程、访问网络，也不能打开 notebook 所在文件夹以外的文件，否则会出现 PermissionError。
more-failures:
  en: "{count} more statements failed. Restart the kernel and run all cells to see them."
  zh: 另有 {count} 条语句出错。请重启内核并从头运行以查看。
noisy:
  en: Cell {cell} printed a great deal, so its output was cut. This does not affect your score.
  zh: 第 {cell} 个单元格输出过多，输出已被截断。这不影响得分。
reassigned:
  en: "{names}: assigned in several cells. The last value counts, from cell {cell}."
  zh: "{names} 在多个单元格中被赋值，以最后一次（第 {cell} 个单元格）为准。"
hurried:
  en: >-
    The notebook used up its time, so only its imports, definitions and assignments were run.
    Remove long experiments before you submit.
  zh: notebook 运行超时，因此只运行了其中的导入、定义和赋值语句。提交前请删去耗时的试验代码。
gave-up:
  en: >-
    The notebook reached the limit of time or of stopped statements for one submission. Points
    earned until then are kept. Remove what does not finish and submit again.
  zh: notebook 运行时间太长，或被强制停止的次数太多，评分提前结束。此前已得的分数保留。请删去无法结束的代码后重新提交。

test-title:
  en: "{question}: {test}"
  zh: "{question}：{test}"
all-tests:
  en: "{question}: every test must pass"
  zh: "{question}：须通过全部测试"
test-line: {en: The test ran, zh: 测试运行了}
test-expected: {en: It expected, zh: 预期输出}
test-got: {en: It got, zh: 实际输出}
test-missing:
  en: "`{name}` has no value yet."
  zh: "`{name}` 还没有赋值。"
test-blank:
  en: "`{name}` still holds `...` where {question} is checked."
  zh: "检查 {question} 时，`{name}` 中仍是 `...`。"
test-defined-late:
  en: "`{name}` is defined only below the check of {question}. Move it above that check."
  zh: "`{name}` 在 {question} 的检查之后才定义，请把它移到该检查之前。"
test-raised:
  en: Your code gave no value, because of {name}.
  zh: 你的代码因 {name} 而没有给出结果。
test-not-data:
  en: >-
    Your answer is an object of the type `{name}`, where this test needs a number, a string, a
    container, an array or a table.
  zh: 你的答案是 `{name}` 类型的对象，而这个测试需要数字、字符串、容器、数组或表格。
test-equals-everything:
  en: >-
    Your `{name}` says yes to any comparison, so its answer proves nothing. Make it compare the
    values that it holds.
  zh: 你的 `{name}` 对任何比较都给出肯定的结果，因此不能作为依据。请让它比较实际保存的值。
test-cannot-send:
  en: The test could not hand its `{name}` to your code.
  zh: 测试无法把 `{name}` 对象传给你的代码。
test-failed:
  en: "The test {test} of {question} failed. {reason}"
  zh: "{question} 的测试 {test} 未通过。{reason}"
case-failed:
  en: "The test {test} failed. {reason}"
  zh: "测试 {test} 未通过。{reason}"
