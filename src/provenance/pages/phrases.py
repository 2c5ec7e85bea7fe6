"""Stock phrases, in the languages that we know them in."""

import re


def any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.I)


WALL_WORDING = any_of(
    r"(?:enabl|activ|aktiv|abilit|habilit|allow|accept|turn on|requir|need|without|support|włącz|включ)\w{0,20} .{0,40}"
    r"(?:javascript|cookie|\bjs\b)",
    r"(?:javascript|cookies?)\b.{0,50}(?:disabled|enabl|requir|turned off|activ|aktiv|abilit|habilit|erforderlich"
    r"|inschakel|有効|無効|активир|включ|отключ|활성)",
    r"(?:启用|开启|啟用|打开).{0,20}(?:javascript|cookie)",
    r"captcha|\bnot a (?:ro)?bot\b|\bare you (?:a )?(?:human|robot)|you(?: a|.)re (?:a )?(?:human|real person)",
    r"(?:check|verify|verifi)\w* .{0,20}(?:browser|connection|request|device)",
    r"(?:human|browser|bot) (?:verification|check)",
    r"security (?:check|verification)|unusual (?:traffic|activity)|automated (?:access|requests|traffic|queries)",
    r"(?:unsupported|outdated|update your|upgrade your|another|different|modern|supported) (?:web )?browser",
    r"browser .{0,30}(?:not supported|no longer supported|unsupported|out of date|outdated|too old)",
    r"access (?:\w+ ){0,5}(?:denied|blocked|restricted)|(?:request|you|ip) (?:\w+ ){0,3}(?:blocked|rejected|banned)",
    r"requested url was rejected|too many requests|rate limit|press (?:&|and) hold|ad ?blocker",
    r"(?:not |un)available in (?:your|most) \w*\s?(?:countr|region|location)",
    r"kein roboter|pas un robot|no (?:eres|soy) un robot|не робот|ein mensch|êtes (?:un )?humain|eres humano",
    r"人机验证|安全验证|验证码|访问过于频繁|访问受限|環境異常|环境异常|ロボットではありません",
)
# Among those demands, what any application asks for, and what only a wall adds.
NEEDS_SCRIPTS = any_of(r"javascript|\bjs\b|browser")
SCREENS_VISITORS = any_of(r"cookie|check|verif")
SIGN_IN_WORDING = any_of(
    r"(?:sign|log) ?in (?:\w+ ){0,4}to (?:continue|view|see|read|access)|subscribe to (?:continue|read)",
    r"(?:must|need to) (?:be )?(?:sign|log)(?:ged|ed)? ?in|(?:login|sign-in|authentication) (?:is )?required",
    r"before you continue|we value your privacy|accept all|请先?登录|(?:members|subscribers)[ -]only",
    r"(?m:^(?:sign[ -]?in|log ?in|anmelden|connexion|se connecter|iniciar sesión|accedi|войти|вход|登录|ログイン)\b)",
)
SIGN_IN_ADDRESS = any_of(
    r"[?&](?:next|continue|return_?(?:to|ur[il])?|redirect_?(?:to|ur[il])?|destination|goto|service)=(?:https?|/|%2f)",
    r"//(?:consent|guce|login|signin|accounts?|auth|sso|idp)\.",
    r"/(?:log-?in|sign[-_]?in|sso|saml2?|oauth2?|authorize|authwall|consent|servicelogin|wp-login)(?:\.\w+)?(?:[/?]|$)",
)
# Words that most languages share, and that a gate uses more than an error page does.
GATE_WORDS = any_of(
    r"cookie|javascript|captcha|robot|browser|navigateur|navegador|браузер|浏览器|ブラウザ|passwor|\bvpn\b|\bip\b"
)
PLACEHOLDER_WORDING = any_of(
    r"(?:under|down for|scheduled|undergoing|performing(?: some)?) (?:\w+ )?maintenance|maintenance mode",
    r"temporarily (?:un|down|off|closed|not )|be (?:right )?back (?:soon|shortly)|try again (?:later|in a)",
    r"service unavailable|internal server error|bad gateway|database (?:connection|error)|high (?:demand|traffic|load)",
    r"welcome to nginx|apache2? .{0,20}(?:default|test) page|^it works!|account (?:has been )?suspended",
    r"wartungsarbeiten|en maintenance|en mantenimiento|in manutenzione|维护中|系统维护|メンテナンス|технические работы",
)

FOR_SALE = any_of(
    r"\b(?:domain(?: name)?|[\w-]{1,63}\.[a-z]{2,12}) (?:is |may be |might be )?(?:available )?for (?:sale|purchase)",
    r"(?:buy|purchase|get|acquire) this domain|domain (?:name |registration )?(?:is |has )?(?:parked|expired)",
    r"parked (?:free|domain|by)|domain parking",
    r"domain (?:steht zum verkauf|kaufen)|diese domain .{0,30}(?:verkauf|kaufen)",
    r"domaine .{0,15}(?:à vendre|en vente)|dominio .{0,15}(?:en venta|a la venta|in vendita)",
    r"domain (?:\S{1,70} )?(?:ist|wurde) (?:\w+ )?(?:abgelaufen|geparkt|zu verkaufen)",
    r"domaine (?:\S{1,70} )?(?:a expiré|est (?:expiré|parqué|arrivé à expiration))|domaine (?:expiré|parqué)",
    r"dom[ií]nio (?:\S{1,70} )?(?:(?:ha|está|è) )?(?:expir(?:ado|ou|ó)|caducado|vencido|scaduto|à venda"
    r"|aparcado|estacionado|parcheggiato)",
    r"domein(?:naam)? (?:\S{1,70} )?(?:is|staat) (?:te koop|verlopen|geparkeerd)",
    r"domena (?:\S{1,70} )?(?:jest |została )?(?:na sprzedaż|wygasła|zaparkowana)",
    r"doména (?:\S{1,70} )?(?:je )?(?:na prodej|expirovala|zaparkována)|platnost domény (?:\S{1,70} )?vypršela",
    r"domän(?:en)? (?:\S{1,70} )?(?:är till salu|är parkerad|har (?:gått|löpt) ut)",
    r"alan adı(?:nın)? (?:satılık|süresi dol|park edil)|satılık alan adı",
    r"domain (?:ini )?(?:telah |sudah )?(?:dijual|ked?aluwarsa|kadaluarsa)|tên miền .{0,30}(?:hết hạn|rao bán)",
    r"домен .{0,20}прода|домен (?:\S{1,70} )?(?:припаркован|не продл[её]н|ист[её]к)",
    r"(?:регистрации|делегирования|действия|реєстрації|дії) домен\w{1,4} (?:\S{1,70} ){0,2}"
    r"(?:ист[её]к|закончил|закінчи)",
    r"ист[её]к срок (?:регистрации|делегирования|действия) домен",
    r"(?:域名|網域).{0,8}(?:出售|转让|轉讓|到期|过期|過期|停放)",
    r"ドメイン.{0,12}(?:期限が?切れ|販売中|売り出し|失効し)|도메인.{0,12}(?:만료되|판매 ?중)",
    r"النطاق .{0,20}للبيع|انتهت صلاحية (?:هذا )?النطاق",
)
PARKING_LINKS = any_of(r"related searches|sponsored listings|make an offer|inquire about this domain")

FOR_ROBOTS = any_of(
    r"automat(?:ed|ic) (?:access|requests?|traffic|queries|clients?|tools?)|\b(?:ro)?bots?\b(?!\.txt|[\"'])",
    r"\b(?:crawl|scrap)(?:ers?|ing)\b|captcha|爬虫",
)
LOADING = any_of(r"\b(?:loading|redirect\w*|please wait|one moment)\b|加载中|正在跳转")
REPOSITORY_ARCHIVED = re.compile(r"This repository (?:was|has been) archived by the owner")

LIST_OF_OTHER_PAGES = re.compile(
    r"(?:related(?: (?!work)\w+)?|recommended(?: \w+){0,2}|(?:most )?popular(?: \w+)?|most (?:read|viewed)"
    r"|trending(?: \w+)?|more (?:stories|articles|news|from .{1,40}|like this)"
    r"|(?:latest|recent) (?:posts|stories|articles)|leave a (?:reply|comment)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy)|read (?:next|more)|similar .{1,40}|(?:this article is )?cited by"
    r"|advertisement|sponsored|相关(?:文章|新闻|阅读|推荐)|热门\w{2}|推荐阅读)\W*",
    re.I,
)
# How a line begins that stands in an article and is no part of it.
INTERRUPTION = any_of(
    r"(?:advertisement|sponsored|ad|广告)(?: ?[:：|–—]| - |$)|(?:read|see) (?:also|more):|related:",
    r"(?:sign up|subscribe) (?:for|to) |(?:story|article) continues (?:below|after)",
    r"(?:we|wir|nous|this \w*site|our \w*site|diese \w+|ce site) "
    r"(?:uses?|verwende[nt]|nutz\w+|utilis\w+) (?:des )?cookies",
)
EDITORIAL_WORDS = any_of(r"\b(?:retract(?:ed|ion)|withdrawn|correction|erratum|expression of concern)\b|撤稿")
PICTURE_CREDIT = any_of(
    r"©|\b(?:photo|foto|bild|image|credit|source|quelle)s?(?: by\b| ?:)|getty|shutterstock|图片来源|图源"
)
ABSTRACT = any_of(r"(?:abstract|summary|zusammenfassung|résumé|resumen|resumo|аннотация|摘 ?要|要旨|초록)\W*")
# A sentence that takes something back. It must be narrow, since it makes a README's change a warning.
_WORK = (
    r"(?:results?|claims?|paper|preprint|proof|theorem|work|study|article"
    r"|data ?set|model|code|scores?|numbers|findings)"
)
EDITORIAL_NOTICE = any_of(
    r"\b(?:we|i|authors?) (?:\w+ ){0,3}(?:withdr[ae]wn?|retract(?:ed)?|t(?:ake|aken|ook) down|no longer stand)\b",
    rf"\b{_WORK} (?:\w+ ){{0,4}}(?:is|are|was|were|been) (?:\w+ )?"
    r"(?:withdrawn|retracted|corrected|taken down|invalid(?:ated)?|incorrect|wrong|false|flawed)\b",
    r"^\W*(?:retract(?:ed|ion)|withdrawn|withdrawal|correction|erratum|errata|corrigendum)(?: notice"
    r"| note)?\s*(?:[:(.!\]–—]|$)",
    r"expression of concern|should not be (?:relied|cited|trusted)|撤稿|撤回|勘误|更正(?:声明|说明|[:：])"
    r"|取り下げ|zurückgezogen",
)
NEGATION = any_of(
    r"\b(?:not|no|never|none|cannot|false|incorrect|wrong|fail(?:s|ed)?|flaw(?:s|ed)?|invalid)\b|n[’']t\b|[不未无]"
)
# Cheap to look for, and one is in every sentence that EDITORIAL_NOTICE matches.
NOTICE_HINTS = (
    *("withdr", "retract", " down", "longer", "correct", "invalid", "wrong", "false", "flaw", "errat", "corrig"),
    *("concern", "should not", "撤", "勘", "更正", "取り", "zurück"),
)
