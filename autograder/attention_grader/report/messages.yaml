# The class report's wording. The page holds both languages and has a switch.

page_title: {en: "{assignment}: class report", zh: "{assignment} 班级报告"}
population:
  en: "Students: {students}, as in the gradebook. Graded notebooks: {graded}."
  zh: 共 {students} 名学生（与成绩册一致），已评分 notebook {graded} 份。
counting_best:
  en: A student's best attempt counts. Every part shows that attempt, except those that name a sitting.
  zh: 多次作答取最好的一次。除注明场次的部分外，均按计入成绩的那一次统计。
counting_latest:
  en: A student's latest attempt counts. Every part shows that attempt, except those that name a sitting.
  zh: 多次作答取最后一次。除注明场次的部分外，均按计入成绩的那一次统计。
student: {en: Student, zh: 学生}
students: {en: Students, zh: 人数}
points: {en: Points, zh: 得分}
nobody: {en: Nobody., zh: 无。}
nothing_graded: {en: No notebook has been graded., zh: 还没有已评分的 notebook。}
sitting: {en: "Sitting {numbers}", zh: "第 {numbers} 场"}
sittings: {en: "Sittings {numbers}", zh: "第 {numbers} 场"}
variant: {en: "Variant {numbers}", zh: "版本 {numbers}"}
variants: {en: "Variants {numbers}", zh: "版本 {numbers}"}

left_out: {en: "Left out: {count} ({reason})", zh: "未计入 {count} 人（{reason}）"}
left_pending: {en: "pending, so the total is not final", zh: 总分尚未确定}
left_incomplete: {en: a mark or a result is missing, zh: 尚有题目没有分数}
left_untried: {en: the notebook has to be graded again, zh: notebook 需要重新评分}
left_not-asked: {en: their rubric has no such part, zh: 其评分标准中没有这一部分}
left_absent: {en: no submission, zh: 未提交}
left_untouched: {en: untouched handout, zh: 原样提交，未作答}
left_unreadable: {en: unreadable submission, zh: 提交无法读取}
left_wrong-variant: {en: notebook of another variant, zh: 作业版本不符}
left_grader-fault: {en: the grader failed, zh: 评分程序故障}

reteach: {en: What to reteach, zh: 需要重讲的内容}
reteach_first:
  en: "Start with “{title}”: it shows in {count} of {graded} graded notebooks."
  zh: 建议先重讲“{title}”：{graded} 份已评分的 notebook 中有 {count} 份出现这类错误。
reteach_lesson: {en: "The lesson is “{route}”.", zh: "对应课程为“{route}”。"}
reteach_method:
  en: >-
    Students who hold each misconception. A student counts once, however many questions it cost
    them. Open a row for what they were told and who they are.
  zh: 持有各类误解的学生人数；同一误解不论影响几道题，每人只计一次。展开各行可查看具体反馈和学生名单。
seen_in: {en: Seen in, zh: 出现在}
no_misconceptions:
  en: The automatic checks named no misconception in this class.
  zh: 自动检查没有在本班发现可归类的误解。

verdicts: {en: Verdicts, zh: 验收结论}
verdict_pass: {en: pass, zh: 合格}
verdict_fail: {en: fail, zh: 未合格}
verdict_pending: {en: pending, zh: 待定}
verdict_final: {en: fully marked, zh: 已评完}
pending_means:
  en: A verdict is pending while a manual mark is missing or stale, or the notebook has to be graded again.
  zh: 人工评分缺失或已失效、或 notebook 需要重新评分时，结论为待定。
need_a_retake:
  en: "Students who need a retake even if every missing mark is full, with those who fail: {count}."
  zh: 即使未批改的题目全部满分，仍有 {count} 人需要补考（含未合格者）。
progress: {en: Marking, zh: 批改进度}
pending_total:
  en: A total is pending while a manual mark is missing or stale, or the notebook has to be graded again.
  zh: 人工评分缺失或已失效、或 notebook 需要重新评分时，总分为待定。
no_rule: {en: "The assignment is out of {points} points.", zh: "本次作业满分 {points} 分。"}
rule:
  en: To pass, a student needs {pass_mark} of {points} points.
  zh: 合格条件：总分达到 {pass_mark} 分（满分 {points} 分）。
rule_required:
  en: To pass, a student needs {pass_mark} of {points} points and the minimum in {sections}.
  zh: 合格条件：总分达到 {pass_mark} 分（满分 {points} 分），且以下部分达标：{sections}。
rule_minimum:
  en: "{title} ({needed} of {count} questions fully right)"
  zh: "{title}（{count} 题中 {needed} 题全对）"
rule_late:
  en: Each started day of lateness first takes {per_day} off the total.
  zh: 迟交每天先从总分中扣 {per_day} 分，不足一天按一天计。
rule_cap:
  en: A retake's total is capped at {cap}, after the verdict.
  zh: 补考总分最高记 {cap} 分，封顶不影响结论。
why_fail: {en: Why students fail, zh: 未合格的原因}
fail_at_pass_mark:
  en: "Failing with a total at or above the pass mark: {count} of {failed}."
  zh: 未合格的 {failed} 人中，有 {count} 人总分已达到合格线。
fail_enough_missed:
  en: "Enough points, but missed the minimum in {sections}"
  zh: 分数已够，但“{sections}”未达标
fail_late: {en: "Lateness alone: would pass if on time", zh: 仅因迟交：按时提交即可合格}
fail_late_missed:
  en: "Too few points because of lateness, and missed the minimum in {sections}"
  zh: 迟交扣分后分数不够，且“{sections}”未达标
fail_short: {en: Too few points, zh: 分数不够}
fail_short_missed:
  en: "Too few points, and missed the minimum in {sections}"
  zh: 分数不够，且“{sections}”未达标
fail_no-work:
  en: "No work to grade: no notebook, an unreadable one or the untouched handout"
  zh: 没有可评分的作答：未提交、无法读取或原样提交

retakes: {en: What retakes changed, zh: 补考带来的变化}
retakes_method:
  en: Each attempt beside the same student's previous one. The papers differ, so only the results are compared.
  zh: 将每次作答与该生的上一次作答对比。两次的题目不同，因此只比较成绩。
before: {en: Before, zh: 上一次}
after: {en: Retake, zh: 补考}
counts: {en: Counts, zh: 计入成绩}
changed: {en: Sections that changed, zh: 有变化的部分}

near: {en: One item short of passing, zh: 差一题合格}
near_failed: {en: Fully marked, zh: 已批改完毕}
near_failed_method:
  en: These students fail, and would pass if any one of the items listed were fully right.
  zh: 这些学生目前未合格，但所列题目中任意一题全对即可合格。
near_pending: {en: Still being marked, zh: 尚未批改完毕}
near_pending_method:
  en: >-
    These students would fail even if every missing mark came out full, and
    would then pass with any one of the items listed.
  zh: 这些学生即使未批改的题目全部满分也不能合格，但在此基础上再答对所列任意一题即可合格。
deciding: {en: Any one of these, zh: 任意一题即可}

look: {en: Needs a person's look, zh: 需要人工查看}
look_grader-fault: {en: The grader failed, zh: 评分程序故障}
todo_grader-fault:
  en: This is not the student's fault. Mend the cause and run grade again; marks are kept.
  zh: 这不是学生的错。排除故障后重新运行 grade 即可，人工评分会保留。
look_unreadable: {en: Unreadable submission, zh: 无法读取的提交}
todo_unreadable:
  en: These have no automatic points. Ask for the notebook again.
  zh: 这些提交没有自动评分的分数，可请学生重新提交 notebook。
look_wrong-variant: {en: Notebook of another variant, zh: 作业版本不符}
todo_wrong-variant:
  en: >-
    Grade the same download into the same folder with their own variant's autograder, which leaves
    everyone else as they are; or ask for the right notebook.
  zh: 请用对应版本的 autograder 把同一份下载再评一次（仍用同一个结果文件夹，其他学生不受影响），或请学生提交正确版本的 notebook。
look_absent: {en: No submission, zh: 未提交}
todo_absent:
  en: These students are in the marks, but no notebook of theirs was graded.
  zh: 这些学生出现在人工评分中，但没有对应的 notebook。
look_untouched: {en: The untouched handout, zh: 原样提交的空白 notebook}
todo_untouched:
  en: Nothing in these is answered, so they are in no question's statistics. Ask whether it was the wrong file.
  zh: 这些 notebook 没有任何作答，不计入各题统计。请向学生确认是否交错了文件。
look_notes: {en: "Graded, with something unusual", zh: 已评分，但有异常}
todo_notes:
  en: The score stands and counts in the statistics. Check that it is fair.
  zh: 分数有效并已计入统计，请确认是否公平。
look_paper: {en: Another's paper, zh: 提交的不是本人的试卷}
todo_paper:
  en: >-
    Each was graded as the variant that it is, and counts. The wrong file may have been handed out,
    or shared; dist/papers.csv says whose it is.
  zh: 已按实际提交的版本评分，成绩有效。可能是发错了文件，也可能是互相传阅；dist/papers.csv 列出了各版本发给了谁。
paper:
  en: "Handed in variant {found}, but was assigned variant {assigned}."
  zh: 提交的是版本 {found}，分配给该生的是版本 {assigned}。
look_stale: {en: Stale marks, zh: 评分已失效}
todo_stale:
  en: These answers changed after they were marked. Mark them again.
  zh: 这些答案在批改后有改动，请重新批改。
look_stale-adjustment: {en: Stale adjustments, zh: 分数调整已失效}
todo_stale-adjustment:
  en: The work or the question changed after these points were set. Set them again, or take them back.
  zh: 设定这些分数之后，作答或题目已有变动。请重新设定或撤销。
look_passed-over: {en: A later upload could not be graded, zh: 之后的上传无法评分}
todo_passed-over:
  en: Their earlier work stands. Ask whether they meant to hand in something new.
  zh: 目前以此前的提交为准，请向学生确认是否另有新版本。

scores: {en: Scores by section, zh: 各部分得分分布}
scores_method:
  en: >-
    The gradebook's columns, rounded down to the bar. As there, no notebook, an unreadable one or
    the untouched handout is 0 automatic points.
  zh: 成绩册各列的分布（向下取到所在的柱）。与成绩册一样，未提交、无法读取或原样提交的自动评分记 0 分。
pass_line: {en: A dashed line is the pass mark., zh: 虚线为合格线。}
total: {en: Total, zh: 总分}
automatic: {en: Automatic points, zh: 自动评分合计}
mean: {en: Mean, zh: 平均分}
median: {en: Median, zh: 中位数}
met: {en: Minimum met, zh: 达标人数}
no_scores: {en: Nobody has a full set of scores here yet., zh: 这一部分还没有完整的成绩。}
questions: {en: Questions, zh: 各题情况}
questions_method:
  en: >-
    Students with each question fully right, before any adjustment or voiding, out of those with a graded
    notebook. A manual question is out of those who were marked on it in this sitting.
  zh: 各题全对人数（不含分数调整和作废给分），按已评分的 notebook 统计；人工评分题只统计在本场次得到批改的学生。
attempts:
  en: "Attempts, whether or not they count: {count} ({passed} pass, {failed} fail, {pending} pending)."
  zh: 本场共 {count} 人作答（不论是否计入成绩）：{passed} 人合格，{failed} 人未合格，{pending} 人待定。
attempts_marked:
  en: "Attempts, whether or not they count: {count} ({pending} pending)."
  zh: 本场共 {count} 人作答（不论是否计入成绩），其中 {pending} 人待定。
sitting_count: {en: "{count} sittings", zh: "{count} 场"}
variant_count: {en: "{count} variants", zh: "{count} 个版本"}
all_variants: {en: All variants, zh: 全部版本}
each_variant: {en: Each variant by itself, zh: 按版本分别查看}
variant_size: {en: "{graded} graded", zh: "已评分 {graded} 份"}
variant_mean: {en: "automatic mean {mean}", zh: "自动评分均分 {mean}"}
variants_folded:
  en: Open a variant for its questions. It is printed only while it is open.
  zh: 展开某个版本可查看各题情况；只有展开的版本才会打印。

items: {en: Multiple-choice items, zh: 选择题分析}
items_method:
  en: >-
    Hardest first. Difficulty is the share of students who were right. Discrimination is the
    point-biserial correlation between being right and a student's other automatic points; it is
    n/a where either does not vary, and rough in a small class. Below 0, stronger students did
    worse on the item, so read it again. Variants share a fixed item only if it has the same words.
    Right means the key, also where an item is void or accepts another option.
  zh: 按从难到易排列。难度为答对人数占比。区分度为本题对错与其余自动评分得分之间的点二列相关系数；任一方没有差异时记为 n/a，人数较少时仅供参考。区分度为负说明成绩较好的学生反而答错，建议复核题目。固定题只有题干和选项文字都相同才跨版本合并统计。题目作废或另有选项算对时，仍按原定答案统计。
more_items:
  en: "More items: {count}, each asked of at most {most}. They are printed only while this is open."
  zh: 另有 {count} 道题，每道最多 {most} 人作答；展开后才会打印。
void: {en: "void: everyone gets its points", zh: 已作废，全员得分}
accepted: {en: also accepted, zh: 也算对}
example_numbers:
  en: >-
    These are the numbers of variant {variant}. Options are counted by misconception, out of the
    students who were offered each.
  zh: 此处为版本 {variant} 的数值。各选项按对应的误解合并统计，分母为试卷中有该选项的人数。
key: {en: key, zh: 正确答案}
unanswered: {en: No valid answer, zh: 未作答或无效}
difficulty: {en: Difficulty, zh: 难度}
discrimination: {en: Discrimination, zh: 区分度}

routes: {en: Remediation groups, zh: 补学分组}
routes_method:
  en: Students by the routes in the gradebook's `remediation` column. One student can be in several groups.
  zh: 按成绩册 `remediation` 列中的补学路线分组，同一学生可能出现在多个组中。
offered:
  en: "Offered to everyone. Named here are those whom a mistake or a missed minimum sends to it: {count}."
  zh: 这条路线推荐给所有人；此处只列出因错误或未达标而需要它的 {count} 人。
