package app;

import java.lang.annotation.*;
import java.util.*;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.*;
import org.springframework.context.*;
import org.springframework.context.annotation.*;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AliasFor;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.*;
import org.springframework.transaction.annotation.*;
import org.springframework.web.bind.annotation.*;

// Endpoints

interface Paths { String API = "/api", PETS = API + "/pets"; }

@RestController @RequestMapping(Paths.PETS + "/") class Pets {
    @GetMapping void all() {} // serves: GET /api/pets/
    @GetMapping({"/{id}", "by-id/{id}"}) void one() {} // serves: GET /api/pets/by-id/{id}; GET /api/pets/{id}
    @RequestMapping(path = "/a", method = {RequestMethod.PUT, RequestMethod.PATCH}) void two() {} // serves: PATCH /api/pets/a; PUT /api/pets/a
    @RequestMapping("/any") void any() {} // serves: ANY /api/pets/any
    @Search(under = "/found") void search() {} // serves: POST /api/pets/found
    @Search void searchAll() {} // serves: POST /api/pets/search
    void helper() {}
}

@Retention(RetentionPolicy.RUNTIME) @RequestMapping(method = RequestMethod.POST)
@interface Search { @AliasFor(annotation = RequestMapping.class, attribute = "path") String[] under() default "/search"; }

@Retention(RetentionPolicy.RUNTIME) @RestController @RequestMapping("/v2") @interface Version2 {}

@Version2 class Composed { @DeleteMapping("old") void drop() {} } // serves: DELETE /v2/old

@RequestMapping("/vets") interface VetApi { @GetMapping("/all") void all(); @GetMapping("/old") void moved(); }

@Controller class Vets implements VetApi {
    public void all() {} // serves: GET /vets/all
    @GetMapping("/new") public void moved() {} // serves: GET /vets/new
}

@RequestMapping("/base") abstract class Crud { @GetMapping("/list") void list() {} } // serves: GET /base/list; GET /cats/list
@Controller @RequestMapping("cats") class Cats extends Crud {}
@Controller class Dogs extends Crud {}
@Controller @RequestMapping(value = "/form/*", method = RequestMethod.GET) class Form { @PostMapping("send") void send() {} } // serves: GET /form/send; POST /form/send
@RequestMapping("/remote") interface Client { @GetMapping("/x") void call(); }
class NoController { @GetMapping("/never") void never() {} }

// Injection

interface Pay { void pay(); }
@Component class Card implements Pay { public void pay() {} }
@Component @Primary class Cash implements Pay { public void pay() {} }
@Component("slow") class Cheque implements Pay { public void pay() {} }
@Component @Online(region = "eu") class Sepa implements Pay { public void pay() {} }
@Component @Online(region = "us") class Ach implements Pay { public void pay() {} }
class NoBean implements Pay { public void pay() {} }
@Retention(RetentionPolicy.RUNTIME) @Qualifier @interface Online { String region() default "eu"; }

@Service class ByPrimary { // gets: Cash
    private final Pay card;
    ByPrimary(Pay card) { this.card = card; }
    void run() { card.pay(); } // calls: Cash#pay()
}
@Service class ByQualifier { ByQualifier(@Qualifier("card") Pay one, @Qualifier("slow") Pay two, @Value("x") String text) {} } // gets: Card; Cheque
@Service class ByAnnotation { // gets: Sepa
    @Autowired @Online Pay pay;
    void run() { pay.pay(); } // calls: Sepa#pay()
}
@Service class BySetter { @Autowired @Online(region = "us") void use(Pay pay) {} } // gets: Ach
@Service class ByResource { @jakarta.annotation.Resource Pay card; } // gets: Card
@Service class ByList { ByList(List<Pay> all) {} } // gets: Ach; Card; Cash; Cheque; Sepa
@Service class ByMap { @Autowired Map<String, Clock> all; } // gets: Quartz; Sundial
@Service class ByOptional { @Autowired Optional<Pay> pay; } // gets: Cash
@Service class ByProvider { @Autowired ObjectProvider<Report> report; } // gets: Report
@Service record ByRecord(Clock sundial) {} // gets: Sundial
@Service class TwoConstructors { TwoConstructors() {} TwoConstructors(Pay pay) {} }
@Service class MarkedConstructor { MarkedConstructor() {} @Autowired MarkedConstructor(Pay pay) {} } // gets: Cash

interface Clock {}
class Quartz implements Clock {}
class Sundial implements Clock {}
class Report { Report(Pay pay, Clock clock) {} } // gets: Cash; Quartz
@Configuration class Wiring { // gets: Cash
    @Bean Clock quartz() { return new Quartz(); }
    @Bean(name = "sundial") Clock old() { return new Sundial(); }
    @Bean Report report(Pay pay) { return new Report(pay, quartz()); }
}

interface Store<T> {}
class Cat {}
class Dog {}
abstract class BaseStore<T> implements Store<T> {}
@Repository class CatStore extends BaseStore<Cat> {}
@Repository class DogStore implements Store<Dog> {}
@Service class Kennel { Kennel(Store<Dog> dogs) {} } // gets: DogStore
abstract class Shelter<T> { @Autowired Store<T> store; }
@Service class CatShelter extends Shelter<Cat> {} // gets: CatStore

// Events

class Paid {}
class PaidLate extends Paid {}
class Refunded extends ApplicationEvent { Refunded() { super(""); } }
@Component class Till { // gets: ApplicationEventPublisher
    @Autowired ApplicationEventPublisher events;
    void paid() { events.publishEvent(new Paid()); } // calls: Books#paid(app.Paid)
    void late() { events.publishEvent(new PaidLate()); } // calls: Books#late(); Books#paid(app.Paid)
    void refunded() { events.publishEvent(new Refunded()); } // calls: Mail#onApplicationEvent(app.Refunded)
}
@Component class Books {
    @EventListener void paid(Paid event) {}
    @EventListener(PaidLate.class) void late() {}
    @Scheduled(fixedRate = 1000) void close() {} // scheduled: yes
}
@Component class Mail implements ApplicationListener<Refunded> { public void onApplicationEvent(Refunded event) {} }

// Transactions

@Service class Ledger {
    @Transactional public void book() {}
    @Transactional(propagation = Propagation.REQUIRES_NEW) public void audit() {}
    public void outside() { book(); } // bypasses: book
    public void outsideByHelper() { helper(); }
    private void helper() { this.book(); } // bypasses: book
    @Transactional public void inside() { book(); safeHelper(); }
    private void safeHelper() { book(); }
    @Transactional public void insideAnother() { audit(); } // bypasses: audit
    public void byProxy(Ledger self) { self.book(); }
}
@Service @Transactional class Whole { public void one() { two(); } public void two() {} }
