interface Chair { void sit(); }
interface Table { void lay(); }
class Stool implements Chair { public void sit() {} }
class Throne implements Chair { public void sit() {} }
class Bench implements Table { public void lay() {} }
class Banquet implements Table { public void lay() {} }
interface Workshop { Chair createChair(); Table createTable(); }
class Rustic implements Workshop { public Chair createChair() { return new Stool(); } public Table createTable() { return new Bench(); } }
class Royal implements Workshop { public Chair createChair() { return new Throne(); } public Table createTable() { return new Banquet(); } }
class Room {
    private final Workshop workshop;
    Room(Workshop workshop) { this.workshop = workshop; }
    void furnish() { workshop.createChair().sit(); workshop.createTable().lay(); }
}
