# The marking page. The browser fills in the {placeholders}.
other_language: {en: 中文, zh: English}
marker: {en: Marker, zh: 评分人}
hide_names: {en: Hide names, zh: 隐藏姓名}
anonymous: {en: "Student {number}", zh: "学生 {number}"}
keys: {en: Keys, zh: 快捷键}
close: {en: Close, zh: 关闭}
save: {en: Save, zh: 保存}

saved: {en: All saved, zh: 已全部保存}
saving: {en: Saving…, zh: 正在保存…}
not_saved: {en: "Not saved: {count}", zh: "{count} 项未保存"}
offline: {en: Not connected, zh: 连接已断开}
server_gone:
  en: >-
    The server does not answer. Run “attention-grader mark DIR --port {port}”, then open
    its new address in this browser.
  zh: 服务器没有响应。请运行“attention-grader mark DIR --port {port}”，并在本浏览器打开新地址。
server_restarted:
  en: >-
    The server was restarted, and this address has expired. Open the new one that it printed, in
    any tab of this browser.
  zh: 服务器已重启，当前地址已失效。请在本浏览器的任一标签页打开它打印的新地址。
waiting_edits:
  en: "These changes are NOT saved. This browser keeps them until they are:"
  zh: 以下修改尚未保存。本浏览器会一直保留，直到保存成功：
refused: {en: "Not saved: {edit}. {reason}", zh: "未保存：{edit}。{reason}"}
conflict:
  en: "Not saved: {edit}. {marker} has marked this “{theirs}”."
  zh: "未保存：{edit}。{marker} 已把这题评为“{theirs}”。"
replaced:
  en: "{marker} has replaced your mark ({edit}) with “{theirs}”."
  zh: "{marker} 已把你的评分（{edit}）改为“{theirs}”。"
keep_theirs: {en: Keep theirs, zh: 保留对方的}
use_mine: {en: Use mine, zh: 改用我的}

search: {en: "Name or id (/)", zh: 姓名或学号（/）}
progress: {en: "{done} of {all} marked", zh: "已评 {done} / {all}"}
nobody: {en: No student matches., zh: 没有匹配的学生。}
empty_class:
  en: There are no students yet. Grade the submissions, or add a student.
  zh: 还没有学生。请先批改提交，或添加学生。
place_gone:
  en: The student or question that was here has been renamed or removed. Choose a student to go on.
  zh: 刚才的学生或题目已被改名或移除。请选择一位学生继续。
more_students: {en: "{count} more. Search to find them.", zh: "另有 {count} 人，可搜索查找。"}
add: {en: Add, zh: 添加}
add_title: {en: Add a student who submitted nothing, zh: 添加未提交作业的学生}
add_explained:
  en: If they submit later under this student id or email, their marks follow them.
  zh: 该学生以后若用同一学号或邮箱提交，已有评分会自动对应过去。
add_identifier: {en: Student id or email, zh: 学号或邮箱}
add_name: {en: Name (optional), zh: 姓名（选填）}
add_invalid: {en: That is not a student id or an email., zh: 这不是有效的学号或邮箱。}
add_unclear:
  en: "That fits several students: {students}."
  zh: 有多位学生与之相符：{students}。
correct: {en: Rename or remove, zh: 更正或移除}
correct_title: {en: Correct a student who was added by hand, zh: 更正手动添加的学生}
correct_explained:
  en: Their marks move to the id that you give, also if that student is in the class already.
  zh: 已有评分会转到新填的学号或邮箱下，即使该学生已在名单中。
remove: {en: Remove, zh: 移除}
remove_sure:
  en: "Remove {who} from the class? Marks that will no longer count: {count}."
  zh: 确定把 {who} 移出名单？其 {count} 项评分将不再计入。
has_handed_in:
  en: "{student} has handed something in, and cannot be renamed or removed."
  zh: "{student} 已有提交，不能更正或移除。"
is_joined:
  en: "{student} is joined with another entry. Take that back under Adjust first."
  zh: "{student} 已与另一条记录合并，请先在“调整”中撤销合并。"
rename_clash:
  en: "{student} already has something else for: {questions}. Clear one of the two first."
  zh: "{student} 在这些项目上已有不同的记录：{questions}。请先清除其中一方。"

verdict_pass: {en: Pass, zh: 合格}
verdict_fail: {en: Fail, zh: 不合格}
verdict_pending: {en: Pending, zh: 待定}
verdict_final: {en: Fully marked, zh: 已评完}
unmet: {en: "{section} not passed", zh: "{section}未通过"}
status_missing: {en: Submitted nothing, zh: 未提交}
status_unreadable: {en: Unreadable submission, zh: 提交无法读取}
status_wrong-variant: {en: Wrong variant, zh: 试卷版本不符}
status_grader-fault: {en: Grader's fault, zh: 评分程序出错}
position: {en: "{number} of {all}", zh: "第 {number} / {all} 位"}
previous_student: {en: Previous student (K), zh: 上一位学生（K）}
next_student: {en: Next student (J), zh: 下一位学生（J）}

sitting: {en: "Sitting {sitting}", zh: "第 {sitting} 场"}
other_counts:
  en: "Sitting {sitting} counts: {total}, {verdict}"
  zh: 以第 {sitting} 场为准：{total} 分，{verdict}
other_attempt:
  en: This student's attempt in sitting {sitting} has just taken the place of the one you were marking.
  zh: 该学生第 {sitting} 场的作答刚刚取代了你正在评的那一场。
other_attempt_refused:
  en: Not marked, because the attempt on screen has changed.
  zh: 屏幕上的场次已变化，这次按键没有记分。
mark_that_one: {en: Mark this attempt, zh: 改评这一场}
carried: {en: "Carried from sitting {sitting}", zh: "沿用第 {sitting} 场的评分"}
late_flagged: {en: Late, zh: 迟交}
late_days: {en: "Days late: {days}", zh: "迟交 {days} 天"}
late_charged: {en: "Days late: {days} (−{penalty})", zh: "迟交 {days} 天（−{penalty}）"}
adjusted: {en: "Adjusted: {questions}", zh: "已调整：{questions}"}

adjust: {en: Adjust, zh: 调整}
adjust_points: {en: New points, zh: 改为几分}
adjust_due: {en: "Extension until (in the due time's zone)", zh: 延期至（时区同截止时间）}
adjust_same_as: {en: "The same person as (the id that stays)", zh: 与此人是同一人（保留此编号）}
adjust_reason: {en: "Reason (logged; the student reads it)", zh: 理由（会记录，学生可见）}
adjust_nothing:
  en: Give new points, a due time or another student.
  zh: 请填写新的分数、截止时间或另一位学生。
adjust_log: {en: Log, zh: 调整记录}
adjusted_flash: {en: "Saved the adjustment for {who}.", zh: "已保存对 {who} 的调整。"}
take_back: {en: Take back, zh: 撤销}
submitted_at: {en: "Handed in {time}", zh: "提交于 {time}"}
due_at: {en: "Due {time}", zh: "截止于 {time}"}
log_points: {en: "{question}: {value}", zh: "{question}：{value}"}
log_points_undone: {en: "{question}: taken back", zh: "{question}：已撤销"}
log_due: {en: "Extension until {time}", zh: "延期至 {time}"}
log_due_undone: {en: Extension taken back, zh: 延期已撤销}
log_joined: {en: "{id} joined with {into}", zh: "{id} 已并入 {into}"}
log_joined_undone: {en: "{id} set apart again", zh: "{id} 已重新分开"}

by_question: {en: By question, zh: 逐题评}
by_student: {en: By student, zh: 逐人评}
answer: {en: Answer, zh: 学生的回答}
no_answer: {en: No written answer., zh: 没有书面回答。}
loading: {en: Loading…, zh: 正在加载…}
not_loaded:
  en: Not marked, because the answer has not loaded yet.
  zh: 回答尚未加载，这次按键没有记分。
zero_the_rest: {en: Give 0 to this student's unanswered questions, zh: 给该学生未作答的题记 0 分}
zero_all:
  en: "Give 0 to all {count} blank answers in the class (students: {students})"
  zh: 给全班 {count} 份空白回答记 0 分（涉及 {students} 人）
identical_follow:
  en: "Your mark also goes to the identical answers of ({count}): {names}"
  zh: 另有 {count} 人的回答完全相同，将一并记分：{names}
identical_others:
  en: "Identical answers that keep their own marks ({count}): {names}"
  zh: 以下 {count} 人的回答完全相同，各自保留原有评分：{names}
mark_alike:
  en: "Give this mark to those who lack it ({count})"
  zh: 把其中评分不同的 {count} 份改成与此相同
answer_changed:
  en: A regrade has just changed this answer. A mark given to the version below will be stale.
  zh: 重新批改后这份回答已有变化。给下面这个旧版本打的分会失效。
show_new: {en: Show the new answer, zh: 查看新回答}
stale_explained:
  en: The answer has changed since {marker} marked it “{mark}”. Mark it again.
  zh: "{marker} 评为“{mark}”之后，回答已被修改，请重新评分。"
probe: {en: Probe, zh: 探针}
figure: {en: The student's figure, zh: 学生的图}
worth: {en: "out of {points}", zh: "满分 {points} 分"}
other_points: {en: Other points, zh: 其他分数}
adjusted_here:
  en: The points of this question were set under Adjust, and count in place of its mark.
  zh: 本题的分数已在“调整”中设定，以调整后的分数为准。
run_accepted: {en: Accepted, zh: 通过}
run_false_alarm: {en: False alarm, zh: 误报}
run_caught: {en: Caught, zh: 已发现}
run_missed: {en: Missed, zh: 未发现}
printed: {en: What it printed, zh: 打印的内容}
question: {en: Question, zh: 题目}
checklist: {en: Checklist, zh: 评分要点}
model_answer: {en: Model answer, zh: 参考答案}

complete: {en: Complete, zh: 完整}
incomplete: {en: Incomplete, zh: 不完整}
half: {en: Half, zh: 半分}
no_half_marks:
  en: Not marked, because the rubric allows no half marks here.
  zh: 评分标准不允许本题给半分，这次按键没有记分。
partial: {en: "{percent}% of the points", zh: "得 {percent}% 的分"}
unmarked: {en: Unmarked, zh: 未评}
stale: {en: Stale, zh: 已失效}
clear: {en: Clear, zh: 清除}
undo: {en: Undo, zh: 撤销}
next_unmarked: {en: Next unmarked, zh: 下一个未评}
hint: {en: "A mark is saved at once, and moves you on.", zh: 评分会立即保存，并自动进入下一项。}
all_marked: {en: Everything in this section is marked., zh: 这一部分已全部评完。}
finished: {en: That was the last one., zh: 这是最后一项。}
oral_finished:
  en: That was the last question. Find the next student, or choose a question to change its mark.
  zh: 最后一题已评完。请查找下一位学生，或点选某题修改评分。
finished_refused:
  en: Not marked, because the last one has been marked already.
  zh: 最后一项已经评完，这次按键没有记分。
change_this: {en: Change this mark, zh: 修改这项评分}
more_edits: {en: "{count} more", zh: "另 {count} 项"}
undone: {en: "Undone: {edit}", zh: "已撤销：{edit}"}
comment: {en: comment, zh: 评语}
comment_question: {en: "Comment for the student (C)", zh: 本题评语，学生可见（C）}
comment_whole: {en: "Overall comment (C)", zh: 总评语，学生可见（C）}
comment_hint:
  en: Saved as you type. Esc or Ctrl+Enter goes back to marking.
  zh: 边写边保存。按 Esc 或 Ctrl+Enter 回到评分。

sheet: {en: Oral sheet, zh: 口答记录表}
print: {en: Print, zh: 打印}
sheet_explained:
  en: Write 1 for a complete answer and 0 otherwise. Enter the marks on this page afterwards.
  zh: 回答完整记 1，否则记 0。结束后请录入评分页面。
sheet_with_halves:
  en: Write 1 for a complete answer, 0.5 for half, or 0. Enter the marks on this page afterwards.
  zh: 回答完整记 1，半对记 0.5，否则记 0。结束后请录入评分页面。
sheet_signature: {en: "Marker ______________  Date __________", zh: "评分人 ______________  日期 __________"}
sheet_id: {en: Id, zh: 学号}
sheet_name: {en: Name, zh: 姓名}
sheet_comment: {en: Comment, zh: 评语}

keys_title: {en: Keyboard, zh: 键盘操作}
key_markComplete: {en: "Complete, and move on", zh: 记为完整，并进入下一项}
key_markHalf: {en: "Half, where the rubric allows it", zh: 记半分（须评分标准允许）}
key_markIncomplete: {en: "Incomplete, and move on", zh: 记为不完整，并进入下一项}
key_clearMark: {en: Clear the mark, zh: 清除评分}
key_undo: {en: Undo (also Ctrl+Z), zh: 撤销（也可用 Ctrl+Z）}
key_nextUnmarked: {en: Next unmarked or stale, zh: 下一个未评或已失效的}
key_nextStudent: {en: Next student, zh: 下一位学生}
key_previousStudent: {en: Previous student, zh: 上一位学生}
key_nextQuestion: {en: Next question, zh: 下一题}
key_previousQuestion: {en: Previous question, zh: 上一题}
key_down: {en: "Scroll down; in an oral, the next question", zh: 向下滚动；口答时为下一题}
key_up: {en: "Scroll up; in an oral, the previous question", zh: 向上滚动；口答时为上一题}
key_editComment: {en: "Comment; Esc or Ctrl+Enter leaves the box", zh: 写评语；Esc 或 Ctrl+Enter 离开输入框}
key_findStudent: {en: Find a student; Enter opens, zh: 查找学生；Enter 打开}
key_zeroUnanswered: {en: Give 0 to the student's unanswered questions, zh: 给该学生未作答的题记 0 分}
key_showAdjust: {en: "Adjust: points, an extension, joining two entries", zh: 调整：改分、延期、合并两条记录}
key_toggleOrder: {en: By question or by student, zh: 切换逐题评或逐人评}
key_nextSection: {en: Next section, zh: 切换到下一部分}
key_toggleNames: {en: Hide or show names, zh: 隐藏或显示姓名}
key_showHelp: {en: This list, zh: 显示本列表}
