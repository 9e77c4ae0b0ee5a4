<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-lint</artifactId>
  <packaging>pom</packaging>
  <!-- Each compilation loads Error Prone anew and runs it cold, so one for each module would take twice as long. -->
  <description>Error Prone on all modules' code at once, and NullAway on all but their tests</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- An example is a source file to run, so it has no package. -->
    <errorprone>-Xplugin:ErrorProne -Xep:DefaultLocale:ERROR -Xep:DefaultPackage:OFF</errorprone>
    <nullaway>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.jshmem,org.example -XepOpt:NullAway:JSpecifyMode=true</nullaway>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-shaded</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jakarta.inject</groupId>
      <artifactId>jakarta.inject-api</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
      <classifier>classes</classifier>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}/..</sourceDirectory>
    <testSourceDirectory>${project.basedir}/..</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.53.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>source</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <includes>
                <include>*/src/main/java/*/**/*.java</include>
                <include>examples/buddy-allocator/src/main/java/*/**/*.java</include>
                <include>examples/*.java</include>
                <include>examples/spark/*.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>${errorprone} ${nullaway}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <testIncludes>
                <include>*/src/test/java/**/*.java</include>
                <include>examples/buddy-allocator/src/test/java/**/*.java</include>
                <include>benchmarks/src/compare/**/*.java</include>
                <include>benchmarks/src/jmh/**/*.java</include>
              </testIncludes>
              <compilerArgs combine.children="append">
                <arg>${errorprone} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
