class Report { Report(String title, int width) {} }
class Office { Report blank() { return new Report("", 0); } }
class Session { // $ weak:builder
    private String title;
    private int width;
    Session title(String title) { this.title = title; return this; }
    Session width(int width) { this.width = width; return this; }
    Report report() { return new Report(title, width); }
    public int job1() { return 1; } public int job2() { return 2; } public int job3() { return 3; } public int job4() { return 4; } public int job5() { return 5; } public int job6() { return 6; } public int job7() { return 7; } public int job8() { return 8; } public int job9() { return 9; }
}
