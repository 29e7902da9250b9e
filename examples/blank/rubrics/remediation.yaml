# Where a student goes back to, and which kind of mistake leads where.
format: 1

routes:
  lesson:
    title: {en: This week's lesson, zh: 本周课程}
    advice:
      en: Reread the lesson, and work a small example by hand beside your code.
      zh: 回看本周课程，手算一个小例子，并与代码的结果对照。

# A family without a `route` takes that of the section where the mistake was made.
families:
  axis:
    title: {en: The wrong axis, zh: 轴不对}
