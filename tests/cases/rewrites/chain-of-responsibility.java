abstract class Approver {
    private Approver next;
    void reportsTo(Approver boss) { next = boss; }
    void request(int sum) {
        if (mayApprove(sum)) System.out.println("approved");
        else if (next != null) next.request(sum);
    }
    abstract boolean mayApprove(int sum);
}
class Lead extends Approver { boolean mayApprove(int sum) { return sum < 100; } }
class Director extends Approver { boolean mayApprove(int sum) { return sum < 10000; } }
class Office { void buy() { Approver lead = new Lead(); lead.reportsTo(new Director()); lead.request(500); } }
