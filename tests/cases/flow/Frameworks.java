import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.*;
import org.springframework.web.bind.annotation.GetMapping;

interface Store { void save(); }
@Repository class Disk implements Store { public void save() {} } // is: reachable
@Controller class Pages {
    @Autowired Store store; // holds: Disk
    @GetMapping("/") public void home() { store.save(); } // is: entry
    public void unused() {} // is: none
}
class PagesTest {
    @Test void opens() {} // is: entry
}
public class Frameworks {
    public static void main(String[] args) {} // is: entry
}
